import type { Position } from "../../formula/rect.ts";

// The boxes of notes, and form controls, are drawn in VML. It is handled as text, since Excel's is often not valid XML.

const SHAPE = /<((?:\w+:)?shape)[\s>][\s\S]*?<\/\1>/g;

const fieldPattern = (name: string): RegExp => new RegExp(`(<(?:\\w+:)?(?:${name})>)([^<]*)`, "g");

export const shapesIn = (vml: string): string[] => vml.match(SHAPE) ?? [];

export const mapShapes = (vml: string, change: (shape: string) => string): string =>
  vml.replace(SHAPE, (shape) => change(shape));

export const fieldOf = (shape: string, name: string): string | undefined => fieldPattern(name).exec(shape)?.[2];

/** `name` may list several, as in `Row|Column`. The text is as the file escapes it. */
const mapField = (shape: string, name: string, change: (text: string) => string): string =>
  shape.replace(fieldPattern(name), (_, tag: string, text: string) => tag + change(text));

/** The cell whose note the shape shows. Undefined for any other shape. */
export function notedCell(shape: string): Position | undefined {
  if (!/ObjectType=["']Note["']/.test(shape)) return undefined;
  return { row: Number(fieldOf(shape, "Row")), column: Number(fieldOf(shape, "Column")) };
}

/** An anchor lists the left column, top row, right column and bottom row, each followed by an offset in pixels. */
export function moveShape(shape: string, down: number, across: number): string {
  if (down === 0 && across === 0) return shape;
  const steps = [across, 0, down, 0];
  return mapField(shape, "Anchor", (anchor) =>
    anchor
      .split(",")
      .map((number, index) => Math.max(0, Number(number) + (steps[index % 4] ?? 0)))
      .join(", "),
  );
}

export function moveNote(shape: string, to: Position): string {
  const from = notedCell(shape) ?? to;
  const inRow = mapField(shape, "Row", () => String(to.row));
  const placed = mapField(inRow, "Column", () => String(to.column));
  return moveShape(placed, to.row - from.row, to.column - from.column);
}
