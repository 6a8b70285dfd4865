import { chunk, sumBy } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { counted } from "../../base/wording.ts";
import { type Area, formatArea, formatPosition, formatRect } from "../../formula/address.ts";
import {
  coalesce,
  covers,
  enclose,
  inReadingOrder,
  LAST_COLUMN,
  type Rect,
  rectAt,
  WHOLE_SHEET,
} from "../../formula/rect.ts";
import { cellAt, cellsIn, isFilled, type PlacedCell } from "../../workbook/cells.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { isHiddenLine } from "../invisible.ts";
import { textOf } from "../structure/headings.ts";
import { labelOf, rowLabel } from "../structure/labels.ts";
import { unreadLines, visibilityRemark } from "./caveats.ts";
import { foldedFormulas } from "./formulas.ts";
import { addressed, type Fragment } from "./lines.ts";
import { nameText } from "./names.ts";
import { labelNote, oneLine, quote, sheetText, wrap } from "./notation.ts";
import { parseQuery, type Query } from "./query.ts";
import { foldRuns } from "./runs.ts";
import { exactText, isTyped, typedFragments } from "./typed.ts";

const DIGITS = 7;
/** With more equal values on a sheet than this, their addresses are listed without labels. */
const MOST_LABELLED = 8;
/** With more distinct values on a sheet than this, they are listed by column without labels. */
const MOST_DISTINCT = 300;
const MOST_PLACES = 150;
const MOST_FRAGMENTS_BESIDE = 4;

const isLabelLike = (placed: PlacedCell | undefined) =>
  placed && (!isFilled(placed.cell) || (isTyped(placed.cell) && textOf(placed.cell)));

/** What a label stands beside, which is usually what its seeker wants. */
function beside(sheet: Sheet, { row, column, cell }: PlacedCell, date1904: boolean): string {
  const label = textOf(cell);
  if (label === undefined) return "";
  const cells = [...cellsIn(sheet, { top: row, bottom: row, left: column + 1, right: LAST_COLUMN })].filter(
    (placed) => rowLabel(sheet, row, placed.column) === label,
  );
  // The last text may be the label of the next block.
  while (isLabelLike(cells.at(-1))) cells.pop();
  const typed = cells.filter((placed) => isTyped(placed.cell));
  const fragments = [
    ...typedFragments(sheet, typed, date1904),
    ...foldedFormulas(sheet, foldRuns(sheet, cells), [], { digits: DIGITS, date1904 }),
  ].sort((a, b) => a.column - b.column);
  if (fragments.length === 0) return "";
  const next = fragments[MOST_FRAGMENTS_BESIDE];
  const shown = fragments.slice(0, MOST_FRAGMENTS_BESIDE).map(addressed);
  return ` labels ${shown.join(" ")}${next ? ` and more from ${formatPosition(next)}` : ""}`;
}

function typedHits(snapshot: Snapshot, sheet: Sheet, hits: readonly PlacedCell[]): Fragment[] {
  const { date1904 } = snapshot;
  const typed = hits.filter(({ cell }) => isTyped(cell));
  const groups = [...groupBy(typed, (hit) => exactText(sheet, hit, date1904))];
  if (groups.length > MOST_DISTINCT) {
    return [...groupBy(typed, ({ column }) => column).values()].flatMap((column) =>
      typedFragments(sheet, column, date1904),
    );
  }
  return groups.flatMap(([value, group]): Fragment[] => {
    if (group.length > MOST_LABELLED) {
      return chunk(coalesce(group), MOST_PLACES).map((rects) => ({ ...group[0], rects, text: ` all ${value}` }));
    }
    return group.map((hit) => {
      const labelled = beside(sheet, hit, date1904);
      const label = labelled === "" ? labelNote(labelOf(snapshot, { sheet: sheet.name, ...hit })) : "";
      return { ...hit, rects: [rectAt(hit)], text: `${label} ${value}${labelled}` };
    });
  });
}

function calculatedHits(sheet: Sheet, hits: readonly PlacedCell[], date1904: boolean): Fragment[] {
  return foldedFormulas(sheet, foldRuns(sheet, hits), [WHOLE_SHEET], { digits: DIGITS, date1904 }).map((fragment) => {
    const { row, column, text } = fragment;
    const cell = cellAt(sheet, row, column);
    const labelled = cell ? beside(sheet, { row, column, cell }, date1904) : "";
    const label = rowLabel(sheet, row, column, date1904);
    return { ...fragment, text: text + (labelled || (label === undefined ? "" : ` beside${labelNote(label)}`)) };
  });
}

function hitsOn(sheet: Sheet, query: Query, area: Area | undefined): PlacedCell[] {
  const hits: PlacedCell[] = [];
  for (const placed of cellsIn(sheet, area)) if (query.matchesCell(placed.cell)) hits.push(placed);
  return hits;
}

function searchSheet(snapshot: Snapshot, sheet: Sheet, query: Query, area: Area | undefined) {
  const hits = hitsOn(sheet, query, area);
  const typed = typedHits(snapshot, sheet, hits);
  const fragments = typed.concat(calculatedHits(sheet, hits, snapshot.date1904)).sort(inReadingOrder);
  const name = sheetText(sheet.name);
  const lines = fragments.map((fragment) => `${name}!${addressed(fragment)}${visibilityRemark(sheet)}`);
  const unseen = hits.filter(
    ({ row, column }) => isHiddenLine(sheet.rowLines.get(row)) || isHiddenLine(sheet.columnLines.get(column)),
  );
  const places = coalesce(unseen).map(formatRect);
  const warning = wrap(places, ",").map((list) => `In hidden rows or columns: ${name}!${list}`);
  return { count: hits.length, lines: warning.concat(lines) };
}

const sheetsOf = (snapshot: Snapshot, area: Area | undefined) =>
  area ? [requireSheet(snapshot, area.sheet)] : snapshot.sheets;

/** Around the texts that a search will show, where formats are still to be read: they may make a text invisible. */
export function formatsNeededFor(snapshot: Snapshot, text: string, area?: Area): Area[] {
  const query = parseQuery(text, snapshot.date1904);
  return sheetsOf(snapshot, area).flatMap((sheet) => {
    if (!sheet.formatsRead) return [];
    const rects = coalesce(hitsOn(sheet, query, area).filter(({ cell }) => typeof cell.value === "string"));
    const few = rects.length > MOST_LABELLED ? [rects.reduce(enclose)] : rects;
    return few.map((rect) => ({ sheet: sheet.name, ...rect }));
  });
}

function namedThings(sheet: Sheet, query: Query): string[] {
  const place = (rect: Rect | undefined) => sheetText(sheet.name) + (rect ? `!${formatRect(rect)}` : "");
  const things = [...sheet.tables.map((table) => ({ kind: "table", ...table })), ...sheet.objects];
  return [
    ...(query.matchesText(sheet.name) ? [`sheet ${sheetText(sheet.name)}${visibilityRemark(sheet)}`] : []),
    ...things
      .filter(({ name }) => query.matchesText(name))
      .map(({ kind, name, rect }) => `${kind} ${quote(name)} at ${place(rect)}`),
  ];
}

/** Where a text or number occurs in values, formulas and names, folded. The first line is the title. */
export function search(snapshot: Snapshot, text: string, area?: Area): string[] {
  const query = parseQuery(text, snapshot.date1904);
  const sheets = sheetsOf(snapshot, area);
  const results = sheets.map((sheet) => searchSheet(snapshot, sheet, query, area));
  const names = modelNames(snapshot.names).filter(
    ({ name, formula }) => query.matchesText(name) || query.matchesText(formula),
  );
  const named = [
    ...names.map((name) => `name ${nameText(snapshot, name)}`),
    ...sheets.flatMap((sheet) => namedThings(sheet, query)),
  ];
  const cells = sumBy(results, ({ count }) => count);
  const place = area ? ` in ${covers(area, WHOLE_SHEET) ? sheetText(area.sheet) : oneLine(formatArea(area))}` : "";
  const advice =
    cells + named.length === 0 ? " The query is plain text: try fewer words, or alternatives as in sales|revenue." : "";
  return [
    `${quote(text)} matches ${counted(cells, "cell")}${place} and ${counted(named.length, "name")}.${advice}`,
    ...unreadLines(snapshot, area),
    ...named,
    ...results.flatMap(({ lines }) => lines),
  ];
}
