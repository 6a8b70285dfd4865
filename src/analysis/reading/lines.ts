import { compact, maxBy, uniq } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { columnName, formatRect } from "../../formula/address.ts";
import { enclose, heightOf, inReadingOrder, type Position, type Rect, rectAt, sizeOf } from "../../formula/rect.ts";
import { wrap } from "./notation.ts";

/** Part of a line, placed by its first cell. */
export interface Fragment extends Position {
  readonly rects: readonly Rect[];
  /** What follows their address. */
  readonly text: string;
}

/** `text`, said of neighbouring cells. */
export function fragmentOver(cells: readonly Position[], text: string): Fragment {
  const first = cells[0] ?? { row: 0, column: 0 };
  const rect = enclose(rectAt(first), rectAt(cells.at(-1) ?? first));
  return { row: first.row, column: first.column, rects: [rect], text };
}

export const addressed = ({ rects, text }: Fragment): string => rects.map(formatRect).join(",") + text;

/** From this many lines up, short addresses save more than their key costs. */
const FEWEST_NUMBERED_LINES = 20;

/** Along a row, the columns say it all. */
function columnsIn(rect: Rect): string {
  if (heightOf(rect) > 1) return formatRect(rect);
  return uniq([rect.left, rect.right]).map(columnName).join(":");
}

const columnsOf = ({ rects }: Fragment): string => rects.map(columnsIn).join(",");

const TEXTS = /^(?: "(?:[^"\\]|\\.)*")+/;
const MOST_LABELS = 3;

/** A row's label, with the unit or note beside it. */
const isLabel = ({ rects: [rect], text }: Fragment) =>
  !!rect &&
  heightOf(rect) === 1 &&
  sizeOf(rect) <= MOST_LABELS &&
  (sizeOf(rect) === 1 ? TEXTS.test(text) : text.replace(TEXTS, "") === "");
const isCalculation = ({ text }: Fragment) => /^[=→]/.test(text);

/** The columns that it saves most to leave out, if any recur. */
function commonest(all: readonly string[]): string | undefined {
  const recurring = [...groupBy(all, (one) => one)].filter(([, same]) => same.length > 2);
  return maxBy(recurring, ([columns, same]) => columns.length * same.length)?.[0];
}

export interface Lines {
  readonly rows: (readonly [row: number, lines: string[]])[];
  /** How to read the addresses, if they are short. */
  readonly key?: string;
}

/**
 * A line for each row. Addresses are a third of a statement's tokens, so a long reading that `mayShorten` gives the
 * row's number once, and the usual columns of its label and formula in the key.
 */
export function linesOf(fragments: Fragment[], noteOn: (row: number) => string[], mayShorten: boolean): Lines {
  const rows = [...groupBy(fragments.sort(inReadingOrder), ({ row }) => row)];
  if (!mayShorten || rows.length < FEWEST_NUMBERED_LINES)
    return { rows: rows.map(([row, inRow]) => [row, wrap([...noteOn(row), ...inRow.map(addressed)])]) };
  const labels = commonest(rows.flatMap(([, [first]]) => (isLabel(first) ? columnsOf(first) : [])));
  const fills = commonest(
    rows.flatMap(([, [first, next]]) => (isLabel(first) && next && isCalculation(next) ? columnsOf(next) : [])),
  );
  const partsOf = ([first, ...others]: readonly [Fragment, ...Fragment[]]) => [
    isLabel(first) && columnsOf(first) === labels ? first.text.trimStart() : columnsOf(first) + first.text,
    ...others.map((fragment, index) => {
      const isUsual = index === 0 && isLabel(first) && isCalculation(fragment) && columnsOf(fragment) === fills;
      return (isUsual ? "" : columnsOf(fragment)) + fragment.text;
    }),
  ];
  const usual = compact([labels && `labels are in ${labels}`, fills && `formulas fill ${fills}`]);
  return {
    key: `Row number, then columns${usual.length > 0 ? `; unless given, ${usual.join(" and ")}` : ""}.`,
    rows: rows.map(([row, inRow]) => [
      row,
      wrap([...noteOn(row), ...partsOf(inRow)]).map((line) => `${row + 1} ${line}`),
    ]),
  };
}
