import { type Area, formatArea } from "../../formula/address.ts";
import { heightOf, widthOf } from "../../formula/rect.ts";
import type { Format } from "../../workbook/edits/format.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Border, StyleChange } from "../../workbook/style.ts";
import { allChunks, forEach, inChunks } from "./batches.ts";
import { type Link, noResult } from "./link.ts";
import { cutRows, gridOf, rangeOf } from "./ranges.ts";
import { AUTOMATIC_COLOR, BORDER_LINES, BORDER_SIDES, HORIZONTALS, UNDERLINES, VERTICALS } from "./vocabulary.ts";
import { CELLS_PER_WRITE } from "./write-cells.ts";

type StyledArea = Area & { readonly change: StyleChange };

function setFont(font: Excel.RangeFont, change: StyleChange, usual: Snapshot["defaultFont"]): void {
  if (change.fontName !== undefined) font.name = change.fontName ?? usual.name;
  if (change.fontSize !== undefined) font.size = change.fontSize ?? usual.size;
  if (change.fontColor !== undefined) font.color = change.fontColor ?? AUTOMATIC_COLOR;
  if (change.bold !== undefined) font.bold = change.bold ?? false;
  if (change.italic !== undefined) font.italic = change.italic ?? false;
  if (change.underline !== undefined) font.underline = change.underline ? UNDERLINES[change.underline] : "None";
  if (change.strikethrough !== undefined) font.strikethrough = change.strikethrough ?? false;
}

function setLayout(format: Excel.RangeFormat, { horizontal, vertical, wrap, indent, unlocked }: StyleChange): void {
  // An indent can bring an alignment with it, so the alignment that was asked for goes second.
  if (indent !== undefined) format.indentLevel = indent ?? 0;
  if (horizontal !== undefined) format.horizontalAlignment = horizontal ? HORIZONTALS[horizontal] : "General";
  if (vertical !== undefined) format.verticalAlignment = vertical ? VERTICALS[vertical] : "Bottom";
  if (wrap !== undefined) format.wrapText = wrap ?? false;
  if (unlocked !== undefined) format.protection.locked = !unlocked;
}

function setBorder(target: Excel.RangeBorder, border: Border | null): void {
  target.style = border ? BORDER_LINES[border.line].style : "None";
  // Giving a weight or colour to an edge that has no line would draw one.
  if (!border) return;
  target.weight = BORDER_LINES[border.line].weight;
  target.color = border.color ?? AUTOMATIC_COLOR;
}

/** Neighbours share an edge in Excel. Removals go first, so that a line asked for on one side of it stays. */
function setBorders(format: Excel.RangeFormat, piece: StyledArea): void {
  const sides = BORDER_SIDES.map((side) => ({ ...side, border: piece.change[side.key] }));
  for (const { edge, inside, border } of sides.sort((a, b) => Number(!!a.border) - Number(!!b.border))) {
    if (border === undefined) continue;
    setBorder(format.borders.getItem(edge), border);
    const lines = inside === "InsideHorizontal" ? heightOf(piece) : widthOf(piece);
    if (lines > 1) setBorder(format.borders.getItem(inside), border);
  }
}

function queueFormat(context: Excel.RequestContext, piece: StyledArea, usual: Snapshot["defaultFont"]) {
  const range = rangeOf(context, piece);
  const { numberFormat, fill } = piece.change;
  context.trace(`format ${formatArea(piece)}`);
  if (numberFormat !== undefined) range.numberFormat = gridOf(piece, () => numberFormat ?? "General");
  if (fill === null) range.format.fill.clear();
  else if (fill !== undefined) range.format.fill.color = fill;
  setFont(range.format.font, piece.change, usual);
  setLayout(range.format, piece.change);
  setBorders(range.format, piece);
  return noResult;
}

export async function writeFormats(
  link: Link,
  edits: readonly Format[],
  usual: Snapshot["defaultFont"],
  signal?: AbortSignal,
): Promise<void> {
  const pieces = await forEach(link, edits, {
    signal,
    queue: (context, { area, change }) => {
      const range = rangeOf(context, area).load("rowHidden");
      const piece = { ...area, change };
      // Excel may pass over filtered rows in a range, but not over one that is addressed alone.
      return () => (range.rowHidden === false ? [piece] : cutRows(piece, 1));
    },
  });
  const queue = (context: Excel.RequestContext, piece: StyledArea) => queueFormat(context, piece, usual);
  await allChunks(inChunks(link, pieces.flat(), { cellsPerBatch: CELLS_PER_WRITE, queue }));
}
