import { lastLine, type Shift, shiftIndex, shiftPosition } from "../../../formula/shift.ts";
import { anchorsIn, MARKS, markIn } from "../read/anchors.ts";
import { fieldOf, mapShapes, moveNote, moveShape, notedCell } from "../vml.ts";
import type { XmlElement } from "../xml/element.ts";

/** What starts in a deleted line stops at the cut. */
const movedLine = (line: number, shift: Shift): number =>
  shiftIndex(line, shift) ?? (shift.count < 0 ? shift.at : lastLine(shift.axis));

/** A picture or shape is never deleted with its lines: where nothing would be left of it, it keeps its size. */
function shiftAnchor(anchor: XmlElement, resizes: boolean, shift: Shift): void {
  const { line, offset } = MARKS[shift.axis];
  const [from, to] = [anchor.child("from"), anchor.child("to")];
  const [first, end] = [markIn(from, line), markIn(to, line)];
  const start = movedLine(first, shift);
  const endsAtInsert = end === shift.at && markIn(to, offset) === 0;
  const stretched = endsAtInsert ? end : movedLine(end, shift);
  const last = resizes && stretched > start ? stretched : Math.min(end + start - first, lastLine(shift.axis));
  from?.child(line)?.setContent(String(start));
  to?.child(line)?.setContent(String(last));
}

export function shiftDrawing(drawing: XmlElement, shift: Shift): void {
  for (const anchor of drawing.children().flatMap(anchorsIn)) {
    const tie = anchor.get("editAs") ?? "twoCell";
    if (tie !== "absolute") shiftAnchor(anchor, tie === "twoCell", shift);
  }
}

/** Form controls and embedded objects are anchored in the worksheet, as well as in its VML. */
export function shiftControls(worksheet: XmlElement, shift: Shift): void {
  const lists = worksheet.children().filter(({ name }) => /^(controls|oleObjects|AlternateContent)$/.test(name));
  for (const anchor of lists.flatMap((list) => list.descendants("anchor"))) shiftAnchor(anchor, false, shift);
}

export function shiftVml(vml: string, shift: Shift): string {
  return mapShapes(vml, (shape) => {
    const cell = notedCell(shape);
    if (cell) {
      const moved = shiftPosition(cell, shift);
      return moved ? moveNote(shape, moved) : "";
    }
    const first = Number(fieldOf(shape, "Anchor")?.split(",")[shift.axis === "rows" ? 2 : 0] ?? 0);
    const step = movedLine(first, shift) - first;
    return shift.axis === "rows" ? moveShape(shape, step, 0) : moveShape(shape, 0, step);
  });
}
