import {
  BooleanNumber,
  BorderStyleTypes,
  CellValueType,
  ColorKit,
  HorizontalAlign,
  type ICellCustomRender,
  type ICellData,
  type ICellDataForSheetInterceptor,
  type IStyleData,
  VerticalAlign,
  type Worksheet,
  WrapStrategy,
} from "@univerjs/core";
import { sum } from "es-toolkit";
import { type Font, fontOf, textWidth } from "../../analysis/font-metrics.ts";
import { type FormatSegment, indentOf, piecesWidth, rectWidth, roomIn } from "../../analysis/text-width.ts";
import type { Rect } from "../../formula/rect.ts";
import type { DataBar } from "../../render/conditional/effects.ts";
import type { Looks } from "../../render/conditional/looks.ts";
import { toPixels } from "../../render/frame.ts";
import { paintBar } from "../../render/paint-cells.ts";
import { textColor } from "../../render/text-color.ts";
import { alignmentOf, shownPieces } from "../../render/text-layout.ts";
import { isFilled } from "../../workbook/cells.ts";
import type { Cell, Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { Border, BorderLine, Style } from "../../workbook/style.ts";

const LINES: Record<BorderLine, BorderStyleTypes> = {
  hair: BorderStyleTypes.HAIR,
  thin: BorderStyleTypes.THIN,
  medium: BorderStyleTypes.MEDIUM,
  thick: BorderStyleTypes.THICK,
  double: BorderStyleTypes.DOUBLE,
  dashed: BorderStyleTypes.DASHED,
  dotted: BorderStyleTypes.DOTTED,
};
const ACROSS = { left: HorizontalAlign.LEFT, center: HorizontalAlign.CENTER, right: HorizontalAlign.RIGHT };
const DOWN: Record<NonNullable<Style["vertical"]>, VerticalAlign> = {
  top: VerticalAlign.TOP,
  justify: VerticalAlign.TOP,
  center: VerticalAlign.MIDDLE,
  distributed: VerticalAlign.MIDDLE,
};
const MARGIN = 2;
const ON = BooleanNumber.TRUE;

const edge = (border: Border | undefined) =>
  border && { s: LINES[border.line], cl: { rgb: border.color ?? "#000000" } };

function boxStyle({ fill, borderTop, borderBottom, borderLeft, borderRight }: Style): IStyleData {
  return {
    ...(fill && { bg: { rgb: fill } }),
    bd: { t: edge(borderTop), b: edge(borderBottom), l: edge(borderLeft), r: edge(borderRight) },
  };
}

const channels = (color: string): number[] => {
  const { r, g, b } = new ColorKit(color).toRgb();
  return [r, g, b];
};

/** Dark mode inverts every colour, which leaves a pure blue dim on black. A deeper one comes out lighter. */
function deepened(color: string | undefined, fill = "#FFFFFF"): string | undefined {
  if (!color || sum(channels(color)) >= sum(channels(fill))) return color;
  return `rgb(${channels(color).map((channel) => Math.round(channel / 2))})`;
}

function textStyle(cell: Cell, font: Font, pieces: readonly FormatSegment[], isDark: boolean): IStyleData {
  const { value, style } = cell;
  const alignment = alignmentOf(cell);
  const color = isDark ? deepened(textColor(cell), style?.fill) : textColor(cell);
  const margin = (side: "left" | "right", piece: FormatSegment | undefined) =>
    MARGIN +
    toPixels((piece?.kind === "gap" ? textWidth(piece.text, font) : 0) + (alignment === side ? indentOf(style) : 0));
  const ofText = style?.wrap ? WrapStrategy.WRAP : WrapStrategy.OVERFLOW;
  return {
    ff: `${font.name}, Calibri, Carlito, Arial`,
    fs: font.size,
    ...(font.bold && { bl: ON }),
    ...(font.italic && { it: ON }),
    ...(style?.underline && { ul: { s: ON } }),
    ...(style?.strikethrough && { st: { s: ON } }),
    ...(color && { cl: { rgb: color } }),
    ht: ACROSS[alignment],
    vt: style?.vertical ? DOWN[style.vertical] : VerticalAlign.BOTTOM,
    tb: typeof value === "string" ? ofText : WrapStrategy.CLIP,
    pd: { t: 0, b: 1, l: margin("left", pieces[0]), r: margin("right", pieces.at(-1)) },
  };
}

/** The gaps at either end become margins instead. */
function textOf(pieces: readonly FormatSegment[], font: Font, room: number): string {
  const spare = Math.max(room - piecesWidth(pieces, font), 0);
  return pieces
    .map(({ kind, text }, index) => {
      if (kind === "fill") return text.repeat(Math.floor(spare / (textWidth(text, font) || Infinity)));
      if (kind === "text") return text;
      return index === 0 || index === pieces.length - 1
        ? ""
        : " ".repeat(Math.round(textWidth(text, font) / textWidth(" ", font)) || 1);
    })
    .join("");
}

const barPainter = (bar: DataBar): ICellCustomRender => ({
  drawWith(pen, { primaryWithCoord: { startX: x, startY: y, endX, endY } }) {
    pen.save();
    paintBar(pen, bar, { x, y, width: endX - x, height: endY - y });
    pen.restore();
  },
});

/** A cell, or a merge, as finished text with its looks: Univer gets no value or formula to interpret. */
export function cellDataOf(
  snapshot: Snapshot,
  sheet: Sheet,
  looks: Looks,
  rect: Rect,
  isDark: boolean,
): ICellDataForSheetInterceptor {
  const cell = looks.at({ row: rect.top, column: rect.left });
  const { style, bar } = cell;
  const box = style ? boxStyle(style) : {};
  if (cell.value === null) return { s: box };
  const font = fontOf(snapshot, style);
  const width = rectWidth(sheet, rect);
  const pieces = shownPieces(snapshot, cell, width);
  return {
    // A formula that gives "" still stops its neighbour's text.
    v: textOf(pieces, font, roomIn(width, style)) || " ",
    t: CellValueType.STRING,
    s: { ...box, ...textStyle(cell, font, pieces, isDark) },
    ...(bar && { customRender: [barPainter(bar)] }),
  };
}

const MARK: ICellData = { v: "filled" };

/**
 * Tells Univer which cells are filled, which is all that it stores: Ctrl+arrow and Ctrl+A look for the edges of a
 * block there. Only the rows that differ from `before` are visited.
 */
export function markFilled(worksheet: Worksheet, rows: Sheet["rows"], before: Sheet["rows"] | undefined): void {
  const marks = worksheet.getCellMatrix().getMatrix();
  for (const row of before?.keys() ?? []) if (!rows.has(row)) delete marks[row];
  for (const [row, cells] of rows) {
    if (cells === before?.get(row)) continue;
    const columns: Record<number, ICellData> = {};
    for (const [column, cell] of cells) if (isFilled(cell)) columns[column] = MARK;
    marks[row] = columns;
  }
}
