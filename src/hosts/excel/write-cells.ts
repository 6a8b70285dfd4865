import { type Area, formatArea, quoteSheet } from "../../formula/address.ts";
import { covers, positionsIn, rectAt } from "../../formula/rect.ts";
import { entriesBetween, styleAt } from "../../workbook/cells.ts";
import type { Content, SetCells } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { findSheet, isError, type Snapshot, type Value } from "../../workbook/snapshot.ts";
import { allChunks, inChunks } from "./batches.ts";
import { cellCount } from "./blocks.ts";
import { unlessRefused, whole } from "./failure.ts";
import { type Link, noResult } from "./link.ts";
import { cutRows, gridOf, rangeOf } from "./ranges.ts";
import { RUNS_API, runsOf } from "./rich-text.ts";

export const CELLS_PER_WRITE = 10_000;
/** So few that they go in one batch, which Stop may then hold back as a whole. */
const CELLS_PER_SMALL_WRITE = 100;
/** Among other cells, a string of about 8,200 characters can fail the whole write. */
const LONG_TEXT = 8000;
const TEXT_FORMAT = "@";

type CellInput = string | number | boolean | null;

/** Part of an edit, with what was there before. It may be cut smaller, so it looks cells up by their place. */
interface Target extends Area {
  readonly contentAt: (row: number, column: number) => Content | null;
  readonly formatAt: (row: number, column: number) => string;
}

/** Excel parses a string as if it were typed. Plain words are left bare, since the apostrophe shows in the formula bar. */
function asText(text: string): string {
  const isPlainWords = /^\p{L}\P{N}*$/u.test(text) && !/^(true|false)\s*$/i.test(text);
  return isPlainWords ? text : `'${text}`;
}

const TYPEABLE_ERRORS = ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"];

export const isTypeable = (value: Value): boolean => !isError(value) || TYPEABLE_ERRORS.includes(value.error);

/** null leaves a cell alone. A data table cannot be entered, as `irreversible` has said beforehand. */
function entryFor(content: Content | null): CellInput {
  if (!content) return null;
  if ("formula" in content) return content.mode === "data-table" ? null : content.formula;
  const { value } = content;
  if (isError(value)) return value.error;
  return typeof value === "string" ? asText(value) : (value ?? "");
}

/** In a cell formatted as text, anything entered would become text. */
function needsGeneral({ contentAt, formatAt }: Target, row: number, column: number): boolean {
  const content = contentAt(row, column);
  if (!content || formatAt(row, column) !== TEXT_FORMAT) return false;
  return "formula" in content || (content.value !== null && typeof content.value !== "string");
}

function targetsOf(edit: SetCells, area: Area, formatAt: Target["formatAt"], hasHiddenRows: boolean): Target[] {
  const contentAt = (row: number, column: number) => edit.cells[row - edit.area.top]?.[column - edit.area.left] ?? null;
  // An array written across filtered rows can land in the wrong cells.
  return hasHiddenRows ? cutRows({ ...area, contentAt, formatAt }, 1) : [{ ...area, contentAt, formatAt }];
}

function queueSurvey(context: Excel.RequestContext, piece: Area & { edit: SetCells }): () => Target[] {
  const { edit, ...area } = piece;
  const range = rangeOf(context, area).load("numberFormat,rowHidden,format/protection/locked");
  const protection = context.workbook.worksheets.getItem(area.sheet).protection.load("protected");
  return () => {
    if (protection.protected && range.format.protection.locked)
      refuse(
        `${formatArea(area)} is locked, because the sheet ${quoteSheet(area.sheet)} is protected. ` +
          "Unprotect it on Excel's Review tab, then try again.",
      );
    const formats: string[][] = whole(range.numberFormat);
    const formatAt = (row: number, column: number) => formats[row - area.top]?.[column - area.left] ?? "General";
    return targetsOf(edit, area, formatAt, range.rowHidden !== false);
  };
}

/** The survey's answer, if the read just before a small write has it. */
function surveyed(known: Snapshot, edits: readonly SetCells[]): Target[] | undefined {
  if (cellCount(edits.map(({ area }) => area)) > CELLS_PER_SMALL_WRITE) return undefined;
  const targets: Target[] = [];
  for (const edit of edits) {
    const { area } = edit;
    const sheet = findSheet(known, area.sheet);
    if (!sheet || sheet.protected || !sheet.formatsRead?.some((rect) => covers(rect, area))) return undefined;
    const hasHiddenRows = [...entriesBetween(sheet.rowLines, area.top, area.bottom)].some(([, line]) => line.hidden);
    const formatAt = (row: number, column: number) => styleAt(sheet, row, column)?.numberFormat ?? "General";
    targets.push(...targetsOf(edit, area, formatAt, hasHiddenRows));
  }
  return targets;
}

function setWhereGiven(range: Excel.Range, property: "formulas" | "numberFormat", grid: CellInput[][]): void {
  if (grid.some((row) => row.some((entry) => entry !== null))) range[property] = grid;
}

/** Answers with the target if its number formats are no longer what they were. */
function queueFormatCheck(context: Excel.RequestContext, target: Target) {
  const range = rangeOf(context, target).load("numberFormat");
  return () => {
    const now: string[][] = whole(range.numberFormat);
    const formatAt = (row: number, column: number) => {
      const before = target.formatAt(row, column);
      return now[row - target.top]?.[column - target.left] === before ? null : before;
    };
    const { sheet, top, left, bottom, right } = target;
    const drifted = [...positionsIn(target)].some(({ row, column }) => formatAt(row, column) !== null);
    return drifted ? [{ sheet, top, left, bottom, right, formatAt }] : [];
  };
}

function queueWrite(context: Excel.RequestContext, target: Target, writesRuns: boolean) {
  const range = rangeOf(context, target);
  const whereText = (format: string) =>
    gridOf(target, (row, column) => (needsGeneral(target, row, column) ? format : null));
  context.trace(`write to ${formatArea(target)}`);
  setWhereGiven(range, "numberFormat", whereText("General"));
  const entries = gridOf(target, (row, column) => {
    const entry = entryFor(target.contentAt(row, column));
    if (typeof entry !== "string" || entry.length < LONG_TEXT) return entry;
    rangeOf(context, { sheet: target.sheet, ...rectAt({ row, column }) }).formulas = [[entry]];
    return null;
  });
  setWhereGiven(range, "formulas", entries);
  setWhereGiven(range, "numberFormat", whereText(TEXT_FORMAT));
  for (const at of writesRuns ? positionsIn(target) : []) {
    const textRuns = runsOf(target.contentAt(at.row, at.column));
    if (textRuns) rangeOf(context, { sheet: target.sheet, ...rectAt(at) }).setCellProperties([[{ textRuns }]]);
  }
  return queueFormatCheck(context, target);
}

type Drift = ReturnType<ReturnType<typeof queueFormatCheck>>[number];

function queueRepair(context: Excel.RequestContext, drift: Drift) {
  context.trace(`keep the number formats of ${formatArea(drift)}`);
  setWhereGiven(rangeOf(context, drift), "numberFormat", gridOf(drift, drift.formatAt));
  return noResult;
}

/** Number formats stay as they were, though Excel gives a formula the format of the cells that it refers to. */
export async function writeCells(
  link: Link,
  edits: readonly SetCells[],
  fresh: Snapshot | undefined,
  signal?: AbortSignal,
): Promise<void> {
  const send = <Piece extends Area, Result>(
    pieces: readonly Piece[],
    queue: (context: Excel.RequestContext, piece: Piece) => () => Result,
    until?: AbortSignal,
  ) => allChunks(inChunks(link, pieces, { cellsPerBatch: CELLS_PER_WRITE, queue, signal: until }));
  const repair = (drifts: Drift[][]) => send(drifts.flat(), queueRepair);

  const pieces = edits.map((edit) => ({ ...edit.area, edit }));
  const known = fresh && surveyed(fresh, edits);
  const targets = known ?? (await send(pieces, queueSurvey, signal)).flat();
  try {
    await repair(
      await send(targets, (context, target) => queueWrite(context, target, link.supports(RUNS_API)), known && signal),
    );
  } catch (error) {
    if (error === signal?.reason) throw error;
    // Unwinding puts back contents alone, so a format that was changed on the way has to be mended here.
    await unlessRefused(send(targets, queueFormatCheck).then(repair));
    throw error;
  }
}
