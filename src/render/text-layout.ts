import { isDateFormat, isValidFormat } from "numfmt";
import { type Font, fontOf, lineHeight, textWidth, wrapLines } from "../analysis/font-metrics.ts";
import { type FormatSegment, fittedPieces, indentOf, piecesWidth, roomIn } from "../analysis/text-width.ts";
import { contains, type Rect, rectAt } from "../formula/rect.ts";
import { cellAt, cellsIn, isFilled, type PlacedCell, styleAt } from "../workbook/cells.ts";
import type { Cell, Snapshot } from "../workbook/snapshot.ts";
import { POINTS_PER_PIXEL } from "../workbook/style.ts";
import { type Box, type Frame, toPixels } from "./frame.ts";

/** Characters on one baseline, in pixels. */
export interface TextRun {
  readonly text: string;
  readonly x: number;
  readonly baseline: number;
  readonly width: number;
}

export interface PlacedText {
  readonly cell: Cell;
  readonly font: Font;
  readonly runs: readonly TextRun[];
  /** The cell, with its merge or the empty neighbours that its text runs into. */
  readonly clip: Box;
}

type Alignment = "left" | "center" | "right";

const LEFT_MARGIN = 2;
const RIGHT_MARGIN = 3;
const HASHES: FormatSegment[] = [{ kind: "fill", text: "#" }];

export function alignmentOf({ value, style }: Cell): Alignment {
  const given = style?.horizontal;
  if (given === "centerAcross" || given === "distributed") return "center";
  if (given) return given === "center" || given === "right" ? given : "left";
  if (typeof value === "string" || style?.numberFormat === "@") return "left";
  return typeof value === "number" ? "right" : "center";
}

function isImpossibleDate({ date1904 }: Snapshot, { value, style }: Cell): boolean {
  const code = style?.numberFormat;
  return typeof value === "number" && value < 0 && !date1904 && !!code && isValidFormat(code) && isDateFormat(code);
}

/** What a cell of this width in points shows, before any wrapping. */
export function shownPieces(snapshot: Snapshot, cell: Cell, width: number): FormatSegment[] {
  return isImpossibleDate(snapshot, cell) ? HASHES : (fittedPieces(snapshot, cell, width) ?? HASHES);
}

function linesOf(snapshot: Snapshot, cell: Cell, width: number): FormatSegment[][] {
  const { value, style } = cell;
  const pieces = shownPieces(snapshot, cell, width);
  const text = pieces.map((piece) => (piece.kind === "text" ? piece.text : "")).join("");
  if (style?.horizontal === "fill" && text !== "") return [[{ kind: "fill", text }]];
  const wraps = style?.wrap || style?.horizontal === "justify" || style?.vertical === "justify";
  if (typeof value !== "string" || !wraps) return [pieces];
  return wrapLines(text, fontOf(snapshot, style), roomIn(width, style)).map((line) => [{ kind: "text", text: line }]);
}

function placeLine(pieces: readonly FormatSegment[], cell: Cell, font: Font, box: Box, baseline: number): TextRun[] {
  const indent = toPixels(indentOf(cell.style));
  const width = toPixels(piecesWidth(pieces, font));
  const spare = box.width - LEFT_MARGIN - RIGHT_MARGIN - indent - width;
  // A fill takes up the spare room, which leaves none to align by.
  const slack = pieces.some(({ kind }) => kind === "fill") ? 0 : spare;
  const offsets = { left: indent, center: (slack + indent) / 2, right: slack };
  let x = box.x + LEFT_MARGIN + offsets[alignmentOf(cell)];
  return pieces.flatMap(({ kind, text }) => {
    const each = toPixels(textWidth(text, font));
    const count = kind === "fill" && each > 0 ? Math.max(Math.floor(spare / each), text === " " ? 0 : 1) : 1;
    const run = { text: text.repeat(count).replace(/\p{Cc}/gu, ""), x, baseline, width: each * count };
    x += kind === "fill" ? Math.max(spare, 0) : each;
    return kind === "gap" || run.text.trim() === "" ? [] : [run];
  });
}

function firstBaseline({ style }: Cell, font: Font, box: Box, lines: number): number {
  const step = toPixels(lineHeight(font));
  const spare = box.height - 1 - lines * step;
  const offsets = { top: 0, justify: 0, center: spare / 2, distributed: spare / 2, bottom: spare };
  // Wrapped text that is too tall shows its beginning.
  const offset = lines > 1 && spare < 0 ? 0 : offsets[style?.vertical ?? "bottom"];
  return box.y + Math.round(offset + step * 0.79);
}

function isFree(frame: Frame, row: number, column: number): boolean {
  if (!contains(frame.surroundings, row, column) || isFilled(cellAt(frame.sheet, row, column))) return false;
  return !frame.merges.some((merge) => contains(merge, row, column));
}

function centeredAcross(frame: Frame, { row, column, cell }: PlacedCell): Rect {
  const continues = (next: number) =>
    isFree(frame, row, next) && styleAt(frame.sheet, row, next)?.horizontal === "centerAcross";
  let right = column;
  while (cell.style?.horizontal === "centerAcross" && continues(right + 1)) right++;
  return { ...rectAt({ row, column }), right };
}

function withOverflow(frame: Frame, rect: Rect, runs: readonly TextRun[]): Rect {
  const start = Math.min(...runs.map(({ x }) => x));
  const end = Math.max(...runs.map(({ x, width }) => x + width));
  const edge = (column: number) => frame.boxOf({ row: rect.top, column }).x;
  let { left, right } = rect;
  while (start < edge(left) && isFree(frame, rect.top, left - 1)) left--;
  while (end > edge(right + 1) && isFree(frame, rect.top, right + 1)) right++;
  return { ...rect, left, right };
}

function placeText(frame: Frame, placed: PlacedCell, merge?: Rect): PlacedText[] {
  const cell = frame.looks.at(placed);
  const rect = merge ?? centeredAcross(frame, placed);
  const box = frame.boxOf(rect);
  if (cell.value === null || box.width === 0 || box.height === 0) return [];
  const font = fontOf(frame.snapshot, cell.style);
  const lines = linesOf(frame.snapshot, cell, box.width * POINTS_PER_PIXEL);
  const first = firstBaseline(cell, font, box, lines.length);
  const step = toPixels(lineHeight(font));
  const runs = lines.flatMap((pieces, index) => placeLine(pieces, cell, font, box, first + index * step));
  const overflows = typeof cell.value === "string" && !merge && !cell.style?.wrap && cell.style?.horizontal !== "fill";
  return [{ cell, font, runs, clip: overflows ? frame.boxOf(withOverflow(frame, rect, runs)) : box }];
}

/** Every text that can show in the picture, where Excel would put it. */
export function layOutTexts(frame: Frame): PlacedText[] {
  const { sheet, merges } = frame;
  const single = frame.rows
    .flatMap((row) => [...cellsIn(sheet, { ...frame.surroundings, top: row, bottom: row })])
    .filter(({ row, column }) => !merges.some((merge) => contains(merge, row, column)))
    .flatMap((placed) => placeText(frame, placed));
  const merged = merges.flatMap((merge) => {
    const cell = cellAt(sheet, merge.top, merge.left);
    return cell ? placeText(frame, { row: merge.top, column: merge.left, cell }, merge) : [];
  });
  return [...single, ...merged];
}
