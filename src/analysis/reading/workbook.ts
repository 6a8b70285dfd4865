import { sumBy, uniq } from "es-toolkit";
import { counted, someOf } from "../../base/wording.ts";
import { formatPosition, formatRect } from "../../formula/address.ts";
import { heightOf, sizeOf } from "../../formula/rect.ts";
import { cellsIn, isFilled, type PlacedCell, usedRect } from "../../workbook/cells.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import { type Cell, isError, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { hasInvisibleCharacters, invisibleFormat } from "../invisible.ts";
import { lockLines } from "../saved/locks.ts";
import { headingText, textOf } from "../structure/headings.ts";
import { type Region, regionsOf } from "../structure/regions.ts";
import { hiddenLines, unreadLines, visibilityRemark } from "./caveats.ts";
import { census } from "./formats.ts";
import { nameText } from "./names.ts";
import { oneLine, quote, remark, sheetText, shortQuote, wrap } from "./notation.ts";

/** Shared among the sheets, which keeps an overview near 1,000 tokens. */
const REGIONS_IN_ALL = 36;
const FEWEST_REGIONS = 2;
const FEWEST_HEADINGS = 3;
const MOST_NAMES = 10;
const MOST_PLACES = 4;
const LONGEST_TITLE = 40;

const MODES = { automatic: "automatic", automaticExceptTables: "automatic except what-if tables", manual: "MANUAL" };

const ODDITIES: readonly (readonly [string, (cell: Cell) => boolean])[] = [
  ["error values", ({ value }) => isError(value)],
  ["not calculated", (cell) => cell.uncalculated !== undefined || (cell.formula !== undefined && cell.value === null)],
  ["invisible", (cell) => invisibleFormat(cell) !== undefined],
  ["invisible characters", ({ value }) => typeof value === "string" && hasInvisibleCharacters(value)],
];

const title = (text: string) => shortQuote(text, LONGEST_TITLE);

/** The block's title, or its first and last labels, and the span of its headings. */
function regionText(sheet: Sheet, region: Region, date1904: boolean): string {
  const { rect, headerRow } = region;
  const seen = ({ cell }: PlacedCell) => isFilled(cell) && !invisibleFormat(cell);
  const text = ({ cell }: PlacedCell) => title(headingText(cell, date1904));
  const ends = (cells: readonly PlacedCell[]) => uniq([...cells.slice(0, 1), ...cells.slice(-1)].map(text)).join("…");
  const labels = [...cellsIn(sheet, { ...rect, right: rect.left })].filter(
    (placed) => seen(placed) && textOf(placed.cell),
  );
  const headings =
    headerRow === undefined ? [] : [...cellsIn(sheet, { ...rect, top: headerRow, bottom: headerRow })].filter(seen);
  const header = headings.length >= FEWEST_HEADINGS ? headings : [];
  const hasTitle = region.title !== undefined && [...cellsIn(sheet, { ...rect, bottom: rect.top })].some(seen);
  const name = hasTitle ? title(region.title ?? "") : header.length > 0 ? "" : ends(labels);
  return [formatRect(rect), name, header.length > 0 ? `across ${ends(header)}` : ""].filter(Boolean).join(" ");
}

function regionsLines(sheet: Sheet, most: number, date1904: boolean): string[] {
  const regions = regionsOf(sheet);
  const weight = ({ rect, title }: Region) => (heightOf(rect) > 1 && title !== undefined ? 3 : 1) * sizeOf(rect);
  const largest = new Set(regions.toSorted((a, b) => weight(b) - weight(a)).slice(0, most));
  const texts = regions.filter((region) => largest.has(region)).map((region) => regionText(sheet, region, date1904));
  const rest = regions.length > most ? [`${regions.length - most} smaller blocks`] : [];
  return wrap([...texts, ...rest], "; ");
}

function oddities(sheet: Sheet): string[] {
  const found = ODDITIES.map(([name, test]) => ({ name, test, places: [] as string[] }));
  for (const placed of cellsIn(sheet)) {
    for (const { test, places } of found) if (test(placed.cell)) places.push(formatPosition(placed));
  }
  return found.flatMap(({ name, places }) =>
    places.length > 0 ? `${name} at ${someOf(places, MOST_PLACES, ",")}` : [],
  );
}

function contents(sheet: Sheet): string[] {
  const tables = sheet.tables.map(({ name, rect }) => `table ${oneLine(name)} ${formatRect(rect)}`);
  const objects = sheet.objects.map(
    ({ kind, name, rect }) => `${kind} ${title(name)}${rect ? ` ${formatRect(rect)}` : ""}`,
  );
  const lists = {
    "conditional format": sheet.conditionalFormats,
    validation: sheet.validations,
    comment: sheet.comments,
  };
  const counts = Object.entries(lists).flatMap(([noun, { length }]) => (length > 0 ? counted(length, noun) : []));
  const filter = sheet.filter ? [`filter ${formatRect(sheet.filter.rect)}`] : [];
  return [...tables, ...objects, ...filter, ...counts, ...hiddenLines(sheet, MOST_PLACES), ...oddities(sheet)];
}

function sheetLines(sheet: Sheet, mostRegions: number, date1904: boolean): string[] {
  const used = usedRect(sheet);
  const remarks = visibilityRemark(sheet) + remark(sheet.protected ? "protected" : undefined);
  const size = used ? `!${formatRect(used)}${remarks}: ${census(cellsIn(sheet))}` : `${remarks}: no cells`;
  const details = [...regionsLines(sheet, mostRegions, date1904), ...wrap(contents(sheet), "; ")];
  return [sheetText(sheet.name) + size, ...details.map((line) => ` ${line}`)];
}

/** The most regions that each sheet may list, when those with few leave their share to the others. */
function regionsPerSheet({ sheets }: Snapshot): number {
  const counts = sheets.map((sheet) => regionsOf(sheet).length);
  const listed = (most: number) => sumBy(counts, (count) => Math.min(count, most));
  let most = REGIONS_IN_ALL;
  while (most > FEWEST_REGIONS && listed(most) > REGIONS_IN_ALL) most--;
  return most;
}

function namesLines(snapshot: Snapshot): string[] {
  const names = modelNames(snapshot.names);
  if (names.length === 0) return [];
  const isBroken = (formula: string) => formula.includes("#REF!");
  const isForeign = (formula: string) => Number(/^='?\[/.test(formula));
  const sound = names
    .filter(({ formula, hidden }) => !hidden && !isBroken(formula))
    .sort((a, b) => isForeign(a.formula) - isForeign(b.formula))
    .slice(0, MOST_NAMES);
  const hidden = names.filter((name) => name.hidden).length;
  const broken = names.filter(({ formula }) => isBroken(formula)).length;
  const rest = `${names.length - sound.length} more (${hidden} hidden, ${broken} broken): scope names lists all`;
  const texts = [...sound.map((name) => nameText(snapshot, name)), ...(sound.length < names.length ? [rest] : [])];
  return wrap(texts, "; ").map((line) => `Names: ${line}`);
}

/** The sheets with their blocks, and whatever else a reader should know is there. The first line is the title. */
export function describeWorkbook(snapshot: Snapshot): string[] {
  const { name, sheets, calculation, date1904 } = snapshot;
  const iteration = calculation.iterate ? ", iterative" : "";
  const most = regionsPerSheet(snapshot);
  const partlyRead = sheets.some(({ formatsRead }) => formatsRead !== undefined);
  return [
    `Workbook ${quote(name)}: ${counted(sheets.length, "sheet")}, each with its blocks. Calculation ${MODES[calculation.mode]}${iteration}${date1904 ? ", 1904 dates" : ""}.`,
    ...unreadLines(snapshot),
    ...lockLines(snapshot),
    ...sheets.flatMap((sheet) => sheetLines(sheet, most, date1904)),
    ...namesLines(snapshot),
    ...(partlyRead ? ["More hidden rows, columns and invisible text may show when a sheet is read."] : []),
  ];
}
