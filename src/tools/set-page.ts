import { isUndefined, omitBy, uniq } from "es-toolkit";
import { z } from "zod";
import { proposeTool } from "../agent/tool.ts";
import { LEGIBLE_SCALE, type Pagination, paginate, printedRects, SMALLEST_SCALE } from "../analysis/print/pages.ts";
import { describePages, pageCount, splitCharts, tidyBreaks } from "../analysis/print/splits.ts";
import { formatsRect } from "../analysis/reading/formats.ts";
import { withAnd } from "../base/wording.ts";
import {
  type Area,
  anchoredFormula,
  parseRect,
  quoteSheet,
  sameName,
  splitAreas,
  splitSheet,
} from "../formula/address.ts";
import { type LineAxis, stretchOf } from "../formula/shift.ts";
import type { Edit } from "../workbook/edit.ts";
import { findName } from "../workbook/edits/workbook.ts";
import { refuse } from "../workbook/errors.ts";
import { headerCodes } from "../workbook/header-codes.ts";
import {
  changePage,
  linesAxis,
  MARGINS,
  PAPERS,
  type PageChange,
  PRINT_AREA,
  PRINT_TITLES,
  printRanges,
} from "../workbook/page.ts";
import { requireSheet, resolveArea } from "../workbook/resolve.ts";
import { findSheet, type Sheet, type Snapshot } from "../workbook/snapshot.ts";
import { Transaction } from "../workbook/transaction.ts";

const MOST_PAGES = 32_767;
const LARGEST_SCALE = 400;

const text = z.string().optional();
const number = z.number().optional();

const input = z.object({
  sheet: z.string(),
  orientation: z.enum(["portrait", "landscape"]).optional(),
  paper: text,
  margins: z.enum(["normal", "narrow", "wide"]).optional(),
  pages_wide: number,
  pages_tall: number,
  scale: number,
  print_area: text,
  title_rows: text.describe("As in 1:3"),
  title_columns: text,
  row_breaks: z.array(z.number()).optional().describe("Rows that start a page"),
  column_breaks: z.array(z.string()).optional(),
  header: text.describe("May hold &[Page], &[Pages], &[Tab], &[File], &[Date]"),
  header_left: text,
  header_right: text,
  footer: text,
  footer_left: text,
  footer_right: text,
});
type Input = z.infer<typeof input>;

function paperCode(given: string): number {
  const paper = Object.entries(PAPERS).find(([name]) => sameName(name, given.trim().replace(/^US /i, "")));
  return paper?.[1].code ?? refuse(`"${given}" is not a paper size. Give one of ${Object.keys(PAPERS).join(", ")}.`);
}

function whole(given: number, least: number, most: number, name: string, meaning: string): number {
  if (Number.isInteger(given) && given >= least && given <= most) return given;
  refuse(`${name} cannot be ${given}. Give a whole number from ${least} to ${most}, ${meaning}.`);
}

function zoomOf({ pages_wide: wide, pages_tall: tall, scale }: Input, { page }: Sheet): PageChange["zoom"] {
  if (scale !== undefined && (wide || tall)) refuse("Give either scale, or pages_wide and pages_tall.");
  if (scale !== undefined) return whole(scale, SMALLEST_SCALE, LARGEST_SCALE, "scale", "as a percentage");
  if (wide === undefined && tall === undefined) return undefined;
  const old = typeof page?.zoom === "object" ? page.zoom : { wide: 0, tall: 0 };
  const pages = (count: number, name: string) => whole(count, 0, MOST_PAGES, name, "where 0 is as many as it takes");
  const fit = { wide: pages(wide ?? old.wide, "pages_wide"), tall: pages(tall ?? old.tall, "pages_tall") };
  return fit.wide + fit.tall > 0 ? fit : null;
}

/** Whole lines, as in `1:3`, `B` or `Model!$A:$B`. */
function linesIn(snapshot: Snapshot, sheet: Sheet, given: string, axis: LineAxis, name: string): Area {
  const { sheet: home = sheet.name, rest } = splitSheet(given.trim().replace(/^=/, ""));
  const rect = parseRect(rest.includes(":") ? rest : `${rest}:${rest}`);
  if (rect && linesAxis(rect) === axis) return { ...rect, sheet: requireSheet(snapshot, home).name };
  const example = (axis === "rows" ? "1:3" : "A:B").slice(name.endsWith("breaks") ? 2 : 0);
  refuse(`${name} cannot be "${given}". Give whole ${axis} of ${quoteSheet(sheet.name)}, as in ${example}.`);
}

function breaksOf(snapshot: Snapshot, sheet: Sheet, given: readonly unknown[] | undefined, axis: LineAxis) {
  const name = `${axis.slice(0, -1)}_breaks`;
  const lines = given?.map((one) => stretchOf(linesIn(snapshot, sheet, String(one), axis, name), axis)[0]);
  if (lines?.includes(0)) refuse(`The first of the ${axis} starts a page already. In ${name}, list only later ones.`);
  return lines && uniq(lines).sort((a, b) => a - b);
}

function changeOf(snapshot: Snapshot, sheet: Sheet, given: Input): PageChange {
  const codes = (section: string | undefined) => section && headerCodes(section);
  const change: PageChange = {
    landscape: given.orientation && (given.orientation === "landscape" || null),
    paper: given.paper === undefined ? undefined : paperCode(given.paper),
    margins: given.margins && MARGINS[given.margins],
    zoom: zoomOf(given, sheet),
    rowBreaks: breaksOf(snapshot, sheet, given.row_breaks, "rows"),
    columnBreaks: breaksOf(snapshot, sheet, given.column_breaks, "columns"),
    leftHeader: codes(given.header_left),
    centerHeader: codes(given.header),
    rightHeader: codes(given.header_right),
    leftFooter: codes(given.footer_left),
    centerFooter: codes(given.footer),
    rightFooter: codes(given.footer_right),
  };
  return omitBy(change, isUndefined);
}

function nameEdits(snapshot: Snapshot, sheet: Sheet, given: Input): Edit[] {
  const define = (name: string, areas: readonly Area[]): Edit[] => {
    const key = { name, sheet: sheet.name };
    const formula = `=${areas.map((area) => anchoredFormula(area).slice(1)).join(",")}`;
    if (areas.length === 0 && !findName(snapshot, key)) return [];
    return [{ kind: "set_name", ...key, definition: areas.length > 0 ? { formula } : null }];
  };
  const titles = (lines: string | undefined, axis: LineAxis): Area[] => {
    if (lines !== undefined) return lines.trim() ? [linesIn(snapshot, sheet, lines, axis, `title_${axis}`)] : [];
    return printRanges(snapshot, sheet.name, PRINT_TITLES).filter((area) => linesAxis(area) === axis);
  };
  const { print_area: area, title_rows: rows, title_columns: columns } = given;
  const areas = splitAreas(area?.trim() ?? "").map((one) => resolveArea(snapshot, one, sheet.name));
  return [
    ...(area === undefined ? [] : define(PRINT_AREA, areas)),
    ...((rows ?? columns) === undefined
      ? []
      : define(PRINT_TITLES, [...titles(columns, "columns"), ...titles(rows, "rows")])),
  ];
}

/** Below this, turning the paper to save pages costs too much in size. */
const COMFORTABLE_SCALE = 80;

function turningNote(after: Snapshot, sheet: Sheet, now: Pagination): string | undefined {
  const page = changePage(sheet.page, { landscape: sheet.page?.landscape ? null : true });
  const turned = paginate(after, { ...sheet, page });
  const isBetter = pageCount(turned) < pageCount(now) && turned.scale >= Math.min(now.scale, COMFORTABLE_SCALE);
  const isWhole = turned.ranges.every(({ columns }) => columns.length === 0);
  return isBetter && isWhole
    ? `In ${page?.landscape ? "landscape" : "portrait"} it would take ${describePages(turned)}.`
    : undefined;
}

function notesOn(after: Snapshot, sheet: Sheet, given: Input): string[] {
  const pagination = paginate(after, sheet);
  if (pagination.ranges.length === 0) return [];
  const { zoom, rowBreaks, columnBreaks } = sheet.page ?? {};
  const charts = splitCharts(sheet, pagination);
  const tidy = tidyBreaks(after, sheet)?.map((row) => row + 1);
  const hasCode = Object.values(given).some((one) => typeof one === "string" && /(^|\s)&[PNDAF]\b/.test(one));
  const notes = [
    `${quoteSheet(sheet.name)} will print on ${describePages(pagination)}.`,
    turningNote(after, sheet, pagination),
    pagination.scale < LEGIBLE_SCALE && "That is too small to read: allow more pages, or use larger paper.",
    charts.length > 0 && `A page's edge runs through ${withAnd(charts)}.`,
    tidy && `A page ends inside a block or chart. These row_breaks keep each whole: [${tidy.join(", ")}].`,
    typeof zoom === "object" &&
      ((zoom.tall > 0 && rowBreaks) || (zoom.wide > 0 && columnBreaks)) &&
      "Excel ignores manual breaks in a direction that is fitted to a number of pages.",
    hasCode && "An ampersand prints as it is written. For a page number, write &[Page].",
  ];
  return notes.filter((note) => typeof note === "string");
}

export const setPage = proposeTool({
  name: "set_page",
  description: 'Sets how a sheet prints. What is left out stays; "", [] or 0 pages clears.',
  input,
  label: ({ sheet }) => `Set up the pages of ${sheet}`,
  async propose(given, { workbook, signal }) {
    if (Object.keys(omitBy(given, isUndefined)).length === 1)
      refuse("Give at least one setting, such as orientation, pages_wide or print_area.");
    const glanced = await workbook.read({ signal });
    const { name } =
      findSheet(glanced, given.sheet) ??
      requireSheet(glanced, splitSheet(`${given.sheet.replace(/!$/, "")}!`).sheet ?? "");
    const home = requireSheet(glanced, name);
    // The sizes of its lines decide where pages end.
    const formats = printedRects(glanced, home)
      .flatMap((rect) => formatsRect(home, rect) ?? [])
      .map((rect) => ({ ...rect, sheet: name }));
    const snapshot = await workbook.read({ fresh: [], formats, details: true, leavesNoTrace: true, signal });
    const sheet = requireSheet(snapshot, name);
    const change = changeOf(snapshot, sheet, given);
    const edits: Edit[] = nameEdits(snapshot, sheet, given);
    if (Object.keys(change).length > 0) edits.unshift({ kind: "set_page", sheet: name, change });
    if (edits.length === 0) return { edits, output: `${quoteSheet(name)} has no print area or titles to clear.` };
    const { after } = new Transaction(snapshot, edits);
    return { edits, notes: notesOn(after, requireSheet(after, name), given) };
  },
});
