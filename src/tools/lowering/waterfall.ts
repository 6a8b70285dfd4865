import { range } from "es-toolkit";
import { cellsOf } from "../../analysis/structure/scan.ts";
import { displayedWidth } from "../../analysis/text-width.ts";
import {
  type Area,
  anchoredFormula,
  formatArea,
  formatCell,
  formatPosition,
  parseArea,
  quoteSheet,
} from "../../formula/address.ts";
import { enclose, heightOf, type Position, rectAt, widthOf } from "../../formula/rect.ts";
import { findCell } from "../../workbook/cells.ts";
import { WATERFALL } from "../../workbook/charts.ts";
import { type Content, type Edit, setCellsOf } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Chart, Series } from "../../workbook/objects.ts";
import { type Cell, findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { StyleChange } from "../../workbook/style.ts";
import { type Bar, type Bridge, barsOf, notesOn } from "./bridge.ts";

const LONGEST_STEM = 18;
const [HEADING_WIDTH, NARROWEST] = [100, 64];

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
  // Workings that the user has moved or reshaped are theirs, and new ones are made.
  const found = old && workingsOf(old);
  const previous = found?.top === TOP && found.left === 0 ? found : undefined;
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
  const [amounts, names] = [cellsOf([bridge.amounts]), bridge.names ? cellsOf([bridge.names]) : []];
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
