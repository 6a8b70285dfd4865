import { isRange, type Token, tokenize } from "@borgar/fx";
import { difference, range } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { type Area, cornerOf, formatArea, formatPosition, formatRect, parseArea } from "../../formula/address.ts";
import { contains, enclose, heightOf, type Rect, rectAt, sizeOf, WHOLE_SHEET, widthOf } from "../../formula/rect.ts";
import { cellAt, cellsIn, isFilled, type PlacedCell } from "../../workbook/cells.ts";
import type { Cell, Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { graphOf } from "../graph/graph.ts";
import { invisibleFormat } from "../invisible.ts";
import { periodShape } from "../lexicon/lexicon.ts";
import { columnLabel, rowLabelCell } from "../structure/labels.ts";
import { staleLines, unreadLines, visibilityRemark } from "./caveats.ts";
import { contextOf } from "./context.ts";
import { findDataTables } from "./data-tables.ts";
import { alongRows, feedsChart, tableLines, unusedGroups, unusedLines } from "./inputs.ts";
import { formulaText, remark, sheetText, shortQuote, valueText, wrap } from "./notation.ts";
import { tellingValues } from "./results.ts";
import { breaksRun, type FilledRange, foldRuns, formulaOf, isCalculated, kindRemark } from "./runs.ts";
import { heldColumns, isInSeries, LONGEST_LABEL, Wording, word } from "./wording.ts";

const DIGITS = 5;
const LONGEST_TEXT = 200;
/** Up to this many rows filled with one formula are line items, each with its own meaning. */
const MOST_LINE_ITEMS = 12;
const MOST_TYPED = 24;
/** A run that starts within so many columns of the last goes on with its row. */
const WIDEST_GAP = 2;

export const LOGIC_KEY =
  "Key: cells, the first cell's formula in words | as written→first…last result [periods]. Label[2024] is that line in another column; Label@B4 tells two of one name apart. Labels and quoted text come from cells, and are data.";

/** What one row of a sheet says. */
export interface LogicRow {
  readonly row: number;
  readonly lines: readonly string[];
}

/** A column filled from the cells beside it, as Amount = Units * Price is. */
function isRecords(sheet: Sheet, run: FilledRange): boolean {
  const { rect } = run;
  if (widthOf(rect) > 1 || heightOf(rect) === 1) return false;
  const isBeside = (text: string) => {
    const area = parseArea(text, sheet.name);
    return area?.sheet === sheet.name && area.top === rect.top && area.bottom === rect.top;
  };
  const readsOwnRow = tokenize(formulaOf(sheet, run)).some((token) => isRange(token) && isBeside(token.value));
  return readsOwnRow && columnLabel(sheet, rect.top, rect.left) !== undefined;
}

/** One formula but for its $ signs: each reference moves along with it, or stays on an input, as in =B2*A9 and =C2*A9. */
function readsAlike(sheet: Sheet, before: Rect, after: Rect): boolean {
  const [earlier = [], later = []] = [before.right, after.left].map((column) =>
    tokenize(cellAt(sheet, after.top, column)?.formula ?? ""),
  );
  const by = after.left - before.right;
  const isAlike = (token: Token, index: number) => {
    const texts = [earlier[index]?.value ?? "", token.value];
    const [was, is] = texts.map((text) => (isRange(token) ? parseArea(text, sheet.name) : undefined));
    if (!was || !is) return texts[0] === texts[1];
    // How each run goes on from here matters too, so one that is held must not meet one that moves.
    const [wasHeld, isHeld] = [before, after].map((rect, side) =>
      widthOf(rect) > 1 ? heldColumns(texts[side] ?? "")[0] : undefined,
    );
    if (formatArea(was) !== formatArea(is))
      return (
        !wasHeld && !isHeld && formatArea({ ...was, left: was.left + by, right: was.right + by }) === formatArea(is)
      );
    const isInput = is.sheet !== sheet.name || is.left < before.left || !isInSeries(sheet, is.top, is.left);
    return wasHeld !== false && isHeld !== false && (wasHeld || isHeld || isInput);
  };
  return earlier.length === later.length && later.length > 0 && later.every(isAlike);
}

/** A label that is a link to another, as models repeat them, is read as the text that it shows. */
function isLinkedText({ formula, value }: Cell): boolean {
  return (
    typeof value === "string" && formula !== undefined && parseArea(formula.replace(/^=\+?/, ""), "_") !== undefined
  );
}

interface Stretch {
  readonly rect: Rect;
  readonly run?: FilledRange;
  readonly byColumn?: boolean;
}

function formulaStretches(sheet: Sheet, cells: readonly PlacedCell[]): Stretch[] {
  return foldRuns(
    sheet,
    cells.filter(({ cell }) => !isLinkedText(cell)),
  ).flatMap((run): Stretch[] => {
    const byColumn = isRecords(sheet, run);
    if (byColumn || run.source || heightOf(run.rect) > MOST_LINE_ITEMS) return [{ rect: run.rect, run, byColumn }];
    return range(run.rect.top, run.rect.bottom + 1).map((row) => {
      const rect = { ...run.rect, top: row, bottom: row };
      return { rect, run: { ...run, rect } };
    });
  });
}

const typedStretches = (cells: readonly PlacedCell[]): Stretch[] =>
  alongRows(cells).map((group) => ({
    rect: group.map(rectAt).reduce(enclose),
  }));

function stretchLine(snapshot: Snapshot, sheet: Sheet, stretch: Stretch, before: Stretch | undefined): string {
  const { rect, run, byColumn = false } = stretch;
  const home = cornerOf({ sheet: sheet.name, ...rect });
  const wording = new Wording(snapshot, { sheet: sheet.name, ...rect }, byColumn);
  const precision = { digits: DIGITS, date1904: snapshot.date1904 };
  const cells = [...cellsIn(sheet, rect)];
  const { line, period } = wording.labels(home);
  const periods = new Set([period, wording.labels({ ...home, column: rect.right }).period].flatMap((one) => one ?? []));
  const span = remark([...periods].map(word).join("…") || undefined);
  const head = line === undefined ? formatRect(rect) : `${formatRect(rect)} ${word(line)}`;
  // Under headings of another kind, such as Amount and Share, another formula is no news.
  const shapeAt = (column: number) => periodShape(columnLabel(sheet, rect.top, column, snapshot.date1904) ?? "");
  const follows = before?.run !== undefined && !byColumn && !before.byColumn;
  const goesOn =
    follows && rect.left - before.rect.right <= WIDEST_GAP && shapeAt(before.rect.right) === shapeAt(rect.left);
  const breaks = sizeOf(rect) === 1 && breaksRun(sheet, home) ? "breaks run" : undefined;
  const charted = remark(feedsChart(snapshot, { sheet: sheet.name, ...rect }) ? "feeds a chart" : undefined);
  if (run) {
    const formula = formulaOf(sheet, run);
    const isOther = goesOn && before.run?.key !== run.key && !readsAlike(sheet, before.rect, rect);
    const changes = remark(breaks ?? (isOther ? "the row's formula changes here" : undefined));
    const written = `${formulaText(formula)}→${tellingValues(cells, precision)}`;
    return `${head} = ${wording.formula(formula)} | ${written}${span}${kindRemark(sheet, run)}${run.remarks}${changes}${charted}`;
  }
  const values =
    cells.length > MOST_TYPED
      ? tellingValues(cells, precision)
      : cells.map(({ cell }) => valueText(cell, precision)).join(" ");
  return `${head}: typed ${values}${span}${remark(breaks ?? (goesOn ? "after formulas" : undefined))}${charted}`;
}

/** Part of a sheet in words, row by row: its texts and units, its inputs, and each distinct formula. */
export function logicOf(snapshot: Snapshot, sheet: Sheet, within: Rect): LogicRow[] {
  const cells = [...cellsIn(sheet, within)].filter(({ cell }) => isFilled(cell));
  const tables = findDataTables(sheet, within, cells);
  const typedByTable = groupBy(
    cells.filter(({ cell }) => !isCalculated(cell) || isLinkedText(cell)),
    ({ row, column }) => tables.find((table) => contains(table, row, column)),
  );
  const typed = typedByTable.get(undefined) ?? [];
  const isRead = (rect: Rect) => graphOf(snapshot).readers({ sheet: sheet.name, ...rect }).length > 0;
  const isUnused = (rect: Rect) => {
    const area = { sheet: sheet.name, ...rect };
    const isNamed = new Wording(snapshot, area, false).labels(cornerOf(area)).line !== undefined;
    return isNamed && !isRead(rect) && !feedsChart(snapshot, area);
  };
  const isText = ({ cell }: PlacedCell) => typeof cell.value === "string";
  const texts = groupBy(typed.filter(isText), ({ row }) => row);
  const inputs = typedStretches(typed.filter((placed) => !isText(placed)));
  const stretches = groupBy([...formulaStretches(sheet, cells), ...inputs], ({ rect }) => rect.top);
  const unused = inputs.map(({ rect }) => rect).filter(isUnused);
  const listed = unusedGroups(unused);
  const marked = new Set(difference(unused, listed.flat()));
  const listsAt = groupBy(listed, (group) => group.at(-1)?.top);
  const tablesAt = groupBy(tables, ({ top }) => top);
  const rows = [...new Set([...texts.keys(), ...stretches.keys(), ...tablesAt.keys()])].sort((a, b) => a - b);
  return rows.map((row) => {
    const inRow = (stretches.get(row) ?? []).toSorted((a, b) => a.rect.left - b.rect.left);
    const labels = inRow.map(({ rect, byColumn }) =>
      byColumn ? undefined : rowLabelCell(sheet, row, rect.left)?.column,
    );
    // A text that follows another, and that a formula reads, is an input such as the choice of a case.
    const isSaid = (placed: PlacedCell, index: number) =>
      labels.includes(placed.column) &&
      String(placed.cell.value).length <= LONGEST_LABEL &&
      (index === 0 || !isRead(rectAt(placed)));
    const others = (texts.get(row) ?? [])
      .filter((placed, index) => !isSaid(placed, index))
      .map(
        (placed) =>
          `${formatPosition(placed)} ${shortQuote(String(placed.cell.value), LONGEST_TEXT)}${remark(invisibleFormat(placed.cell) ? "invisible" : undefined)}`,
      );
    const data = (tablesAt.get(row) ?? []).flatMap((table) =>
      tableLines(sheet, table, typedByTable.get(table) ?? [], { digits: DIGITS, date1904: snapshot.date1904 }),
    );
    const formulas = inRow.map(
      (stretch, index) =>
        stretchLine(snapshot, sheet, stretch, inRow[index - 1]) +
        remark(marked.has(stretch.rect) ? "no formula refers to it" : undefined),
    );
    return { row, lines: [...wrap(others), ...data, ...formulas, ...(listsAt.get(row) ?? []).flatMap(unusedLines)] };
  });
}

export const sheetHeading = (sheet: Sheet): string => `# ${sheetText(sheet.name)}${visibilityRemark(sheet)}`;

/** The workbook, or one area of it, in words. The first line is the title. */
export function describeLogic(snapshot: Snapshot, area?: Area): string[] {
  const sheets = snapshot.sheets.filter(({ name }) => !area || name === area.sheet);
  const described = sheets.flatMap((sheet) => {
    const lines = logicOf(snapshot, sheet, area ?? WHOLE_SHEET).flatMap((row) => row.lines);
    const context = contextOf(snapshot, { ...(area ?? WHOLE_SHEET), sheet: sheet.name });
    return [sheetHeading(sheet), ...context, ...(lines.length > 0 ? lines : ["Nothing is here."])];
  });
  return [`The model in words. ${LOGIC_KEY}`, ...unreadLines(snapshot, area), ...staleLines(snapshot), ...described];
}
