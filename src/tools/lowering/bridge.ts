import { cellsOf } from "../../analysis/structure/scan.ts";
import { withAnd } from "../../base/wording.ts";
import { figure } from "../../checks/rule.ts";
import { type Area, formatArea, formatCell } from "../../formula/address.ts";
import { heightOf, sizeOf, widthOf } from "../../formula/rect.ts";
import { findCell } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

export const MOST_BARS = 200;
/** Of the largest figure. A bridge that was typed from rounded figures misses its totals by about this much. */
const ROUNDING = 0.005;

export interface Bridge {
  /** One row or column: the opening figure, each step with its sign, and any totals. */
  readonly amounts: Area;
  readonly names?: Area;
  /** The bars that stand on zero, from 1. Absent, they are the first and any that the steps add up to. */
  readonly totals?: readonly number[];
}

export interface Bar {
  readonly name: string;
  readonly amount: number;
  readonly isTotal: boolean;
  /** What the bars before it come to, if a step is among them. */
  readonly reached?: number;
}

function amountsOf(snapshot: Snapshot, { amounts, names }: Bridge): number[] {
  const [place, count] = [formatArea(amounts), sizeOf(amounts)];
  if (Math.min(heightOf(amounts), widthOf(amounts)) > 1 || count < 2 || count > MOST_BARS)
    refuse(
      `${place} cannot be a waterfall. Give one row or column of 2 to ${MOST_BARS} figures: the opening one, then each step with its sign.`,
    );
  if (names && (sizeOf(names) !== count || Math.min(heightOf(names), widthOf(names)) > 1))
    refuse(`${place} has ${count} values for ${sizeOf(names)} categories. Make them agree, without labels.`);
  return cellsOf([amounts]).map((cell) => {
    const value = findCell(snapshot, cell)?.value ?? 0;
    return typeof value === "number"
      ? value
      : refuse(`${formatCell(cell)} is not a number. Give the figures without their labels.`);
  });
}

export function barsOf(snapshot: Snapshot, bridge: Bridge): Bar[] {
  const amounts = amountsOf(snapshot, bridge);
  const names = bridge.names ? cellsOf([bridge.names]).map((cell) => findCell(snapshot, cell)) : [];
  const stray = bridge.totals?.find((number) => amounts[number - 1] === undefined);
  if (stray !== undefined) refuse(`totals cannot hold ${stray}. Give bars' numbers, from 1 to ${amounts.length}.`);
  const slack = ROUNDING * Math.max(...amounts.map(Math.abs));
  let [level, hasSteps] = [0, false];
  return amounts.map((amount, index) => {
    const reached = hasSteps ? level : undefined;
    const addsUp = reached !== undefined && Math.abs(amount - reached) <= Math.min(slack, Math.abs(amount) / 2 + 1e-9);
    const isTotal = bridge.totals?.includes(index + 1) ?? (index === 0 || addsUp);
    [level, hasSteps] = [isTotal ? amount : level + amount, !isTotal];
    const shown = displayText(names[index]?.value ?? null, names[index]?.style?.numberFormat, snapshot.date1904).trim();
    return { name: shown ? JSON.stringify(shown) : `bar ${index + 1}`, amount, isTotal, reached };
  });
}

export function notesOn(bars: readonly Bar[], { totals }: Bridge): string[] {
  const gaps = bars.flatMap(({ name, amount, isTotal, reached }) =>
    isTotal && reached !== undefined && figure(reached) !== figure(amount) && Math.abs(reached - amount) > 1e-9
      ? `The steps before ${name} come to ${figure(reached)}, and it is ${figure(amount)}.`
      : [],
  );
  const [names, last] = [bars.flatMap(({ name, isTotal }) => (isTotal ? name : [])), bars.at(-1)];
  const isOpenEnded = !totals && last?.reached !== undefined && !last.isTotal;
  return [
    ...(names.length > 0 ? [`Totals, which stand on zero: ${withAnd(names)}.`] : []),
    ...gaps,
    ...(isOpenEnded
      ? [
          `${last.name} is drawn as a step: it is ${figure(last.amount)}, and the bars before it come to ${figure(last.reached)}. If it is a total, check the steps' signs, or list it in totals.`,
        ]
      : []),
  ];
}
