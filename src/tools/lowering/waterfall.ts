import { range } from "es-toolkit";
import { displayedWidth } from "../../analysis/text-width.ts";
import { withAnd } from "../../base/wording.ts";
import { figure } from "../../checks/rule.ts";
import {
  type Area,
  anchoredFormula,
  formatArea,
  formatCell,
  formatPosition,
  parseArea,
  quoteSheet,
} from "../../formula/address.ts";
import { enclose, heightOf, type Position, positionsIn, rectAt, sizeOf, widthOf } from "../../formula/rect.ts";
import { findCell } from "../../workbook/cells.ts";
import { WATERFALL } from "../../workbook/charts.ts";
import { displayText } from "../../workbook/display.ts";
import { type Content, type Edit, setCellsOf } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Chart, Series } from "../../workbook/objects.ts";
import { type Cell, findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { StyleChange } from "../../workbook/style.ts";

export const MOST_BARS = 200;
/** Of the largest figure. A bridge that was typed from rounded figures misses its totals by about this much. */
const ROUNDING = 0.005;
const LONGEST_STEM = 18;
const [HEADING_WIDTH, NARROWEST] = [100, 64];

export interface Bridge {
  /** One row or column: the opening figure, each step with its sign, and any totals. */
  readonly amounts: Area;
  readonly names?: Area;
  /** The bars that stand on zero, from 1. Absent, they are the first and any that the steps add up to. */
  readonly totals?: readonly number[];
}

interface Bar {
  readonly name: string;
  readonly amount: number;
  readonly isTotal: boolean;
  /** What the bars before it come to, if a step is among them. */
  readonly reached?: number;
}

const addressesIn = (area: Area) => [...positionsIn(area)].map((position) => ({ sheet: area.sheet, ...position }));

function amountsOf(snapshot: Snapshot, { amounts, names }: Bridge): number[] {
  const [place, count] = [formatArea(amounts), sizeOf(amounts)];
  if (Math.min(heightOf(amounts), widthOf(amounts)) > 1 || count < 2 || count > MOST_BARS)
    refuse(
      `${place} cannot be a waterfall. Give one row or column of 2 to ${MOST_BARS} figures: the opening one, then each step with its sign.`,
    );
  if (names && (sizeOf(names) !== count || Math.min(heightOf(names), widthOf(names)) > 1))
    refuse(`${place} has ${count} values for ${sizeOf(names)} categories. Make them agree, without labels.`);
  return addressesIn(amounts).map((cell) => {
    const value = findCell(snapshot, cell)?.value ?? 0;
    return typeof value === "number"
      ? value
      : refuse(`${formatCell(cell)} is not a number. Give the figures without their labels.`);
  });
}

function barsOf(snapshot: Snapshot, bridge: Bridge): Bar[] {
  const amounts = amountsOf(snapshot, bridge);
  const names = bridge.names ? addressesIn(bridge.names).map((cell) => findCell(snapshot, cell)) : [];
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

function notesOn(bars: readonly Bar[], { totals }: Bridge): string[] {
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

const HEADINGS = ["Item", "Amount", "Is a total (1 or 0)", "From", "To", ...WATERFALL.map(({ name }) => name)];
const [NAME, AMOUNT, IS_TOTAL, FROM, TO, FIRST_SERIES] = [0, 1, 2, 3, 4, 5];
/** Under the title. */
const TOP = 2;

/** Where a heading's cell for a bar is. Bar 0 is the heading itself. */
type Layout = (field: number, bar: number) => Position;

/** A bar's formulas from `FROM` on, in the order of `HEADINGS`. */
function formulasOf(at: Layout, bar: number): string[] {
  const [amount, flag, from, to] = [AMOUNT, IS_TOTAL, FROM, TO].map((field) => formatPosition(at(field, bar)));
  /** How far the part of the bar on one side of zero moves. */
  const change = (side: string, start?: string, end?: string) => `${side}(${end},0)-${side}(${start},0)`;
  const step = (formula: string) => `=(1-${flag})*${formula}`;
  return [
    `=${to}-${amount}`,
    `=${amount}+(1-${flag})*N(${formatPosition(at(TO, bar - 1))})`,
    `=MEDIAN(${from},${to},0)`,
    `=${flag}*${amount}`,
    step(`MAX(${change("MAX", from, to)},0)`),
    step(`MIN(${change("MIN", to, from)},0)`),
    step(`MAX(${change("MAX", to, from)},0)`),
    step(`MIN(${change("MIN", from, to)},0)`),
    `=MAX(${from},${to})`,
  ];
}

function unusedSheetName(snapshot: Snapshot, chart: string): string {
  const stem =
    [...chart.replace(/[\\/?*[\]:'\p{Cc}\p{Extended_Pictographic}]/gu, "")].join("").slice(0, LONGEST_STEM).trim() ||
    "Chart";
  let name = `${stem} workings`;
  for (let number = 2; findSheet(snapshot, name); number++) name = `${stem} workings ${number}`;
  return name;
}

/** The cells behind a waterfall that is there, with their headings. */
export function workingsOf({ series = [] }: Chart): Area | undefined {
  const [names, last] = [series[0]?.categories, series.at(-1)?.values].map((text) => parseArea(text?.slice(1) ?? ""));
  if (!names || names.sheet !== last?.sheet) return undefined;
  const heading =
    widthOf(names) > heightOf(names) ? { left: Math.max(names.left - 1, 0) } : { top: Math.max(names.top - 1, 0) };
  return { sheet: names.sheet, ...enclose(names, last), ...heading };
}

/** The cells' own format, or else one that keeps a long fraction out of a label. */
function amountFormat(cells: readonly (Cell | undefined)[], bars: readonly Bar[]): string {
  const own = cells.find((cell) => cell?.style?.numberFormat)?.style?.numberFormat;
  const largest = Math.max(...bars.map(({ amount }) => Math.abs(amount)));
  const isWhole = largest >= 10_000 || bars.every(({ amount }) => Number.isInteger(amount));
  return own ?? (isWhole ? "#,##0" : largest >= 100 ? "#,##0.0" : "0.00");
}

/** The workings of a waterfall, which follow its figures by formula, and the series that plot them. */
export function waterfallEdits(snapshot: Snapshot, name: string, bridge: Bridge, old?: Chart, format?: string) {
  const bars = barsOf(snapshot, bridge);
  const previous = old && workingsOf(old);
  const sheet = previous?.sheet ?? unusedSheetName(snapshot, name);
  if ([bridge.amounts, bridge.names].some((area) => area?.sheet === sheet))
    refuse(`${quoteSheet(sheet)} holds the workings of "${name}". Give the cells that the figures come from.`);
  // They lie as the figures do, so that each line is one formula filled along.
  const isAcross = widthOf(bridge.amounts) > 1;
  const at: Layout = (field, bar) => (isAcross ? { row: TOP + field, column: bar } : { row: TOP + bar, column: field });
  const block = (first: number, last: number, from = 1, to = bars.length): Area => ({
    sheet,
    ...enclose(rectAt(at(first, from)), rectAt(at(last, to))),
  });
  const [amounts, names] = [addressesIn(bridge.amounts), bridge.names ? addressesIn(bridge.names) : []];
  const lines = bars.map(({ isTotal }, index): Content[] => {
    const [own, amount] = [names[index], amounts[index]];
    return [
      own && findCell(snapshot, own)?.value != null
        ? { formula: `=${formatCell(own)}` }
        : { value: own ? null : index + 1 },
      amount ? { formula: `=${formatCell(amount)}` } : { value: null },
      { value: Number(isTotal) },
      ...formulasOf(at, index + 1).map((formula) => ({ formula })),
    ];
  });
  const grid = [HEADINGS.map((value) => ({ value })), ...lines];
  const last = HEADINGS.length - 1;
  const whole = block(NAME, last, 0);
  const numberFormat =
    format ||
    amountFormat(
      amounts.map((cell) => findCell(snapshot, cell)),
      bars,
    );
  const nameCells = names.map((cell) => findCell(snapshot, cell));
  const looks = (area: Area, change: StyleChange): Edit => ({ kind: "format", area, change });
  const widthFor = (cells: readonly (Cell | undefined)[]) =>
    Math.ceil(
      Math.max(
        isAcross ? NARROWEST : HEADING_WIDTH,
        ...cells.map((cell) => (cell ? 1.15 * displayedWidth(snapshot, cell) : 0)),
      ),
    );
  const figures = bars.map(({ amount, reached = 0 }) => ({
    value: -Math.abs(amount) - Math.abs(reached),
    style: { numberFormat },
  }));
  const title = { sheet, ...rectAt({ row: 0, column: 0 }) };
  const start: Edit[] = previous
    ? [
        setCellsOf(previous, () => ({ value: null })),
        looks(previous, { bold: null, fontColor: null, numberFormat: null, horizontal: null }),
      ]
    : [
        { kind: "add_sheet", sheet },
        setCellsOf(title, () => ({ value: `Workings of the waterfall "${name}"` })),
        looks(title, { bold: true }),
      ];
  const edits: Edit[] = [
    ...start,
    setCellsOf(whole, (row, column) => (isAcross ? grid[column]?.[row - TOP] : grid[row - TOP]?.[column]) ?? null),
    looks(block(AMOUNT, last), { numberFormat }),
    looks(block(IS_TOTAL, IS_TOTAL), { numberFormat: "0", fontColor: "#0000FF" }),
    looks(block(NAME, last, 0, 0), { bold: true }),
    looks({ ...whole, left: 1, bottom: TOP }, { horizontal: "right" }),
    ...nameCells.flatMap((cell, index) =>
      cell?.style?.numberFormat
        ? looks(block(NAME, NAME, index + 1, index + 1), { numberFormat: cell.style.numberFormat })
        : [],
    ),
    { kind: "set_column_width", sheet, left: 0, right: 0, width: isAcross ? HEADING_WIDTH : widthFor(nameCells) },
    {
      kind: "set_column_width",
      sheet,
      left: 1,
      right: whole.right,
      width: widthFor([...figures, ...(isAcross ? nameCells : [])]),
    },
    { kind: "set_page", sheet, change: { landscape: true, zoom: { wide: 1, tall: 0 } } },
  ];
  const series = range(WATERFALL.length).map(
    (index): Series => ({
      name: HEADINGS[FIRST_SERIES + index],
      categories: anchoredFormula(block(NAME, NAME)),
      values: anchoredFormula(block(FIRST_SERIES + index, FIRST_SERIES + index)),
    }),
  );
  const notes = [
    ...notesOn(bars, bridge),
    `The chart follows ${formatArea(bridge.amounts)} through formulas on ${quoteSheet(sheet)}.`,
  ];
  return { edits, series, notes };
}
