import { type Shift, shiftIndex, shiftRect } from "../../../formula/shift.ts";
import { parseRanges, storedRanges } from "../addresses.ts";
import type { XmlElement } from "../xml/element.ts";

/** Moved by their own code, or written from the Snapshot when it is compared with the file. */
const MOVED_ELSEWHERE =
  /^(sheetData|cols|sheetViews|dimension|autoFilter|mergeCells|conditionalFormattings?|dataValidations)$/;
const PLACE_ATTRIBUTES = ["ref", "sqref", "sourceRef", "r"];
/** An element is no use without these children. */
const ESSENTIAL = /^(sqref|sparklines)$/;

function movedRanges(list: string | undefined, shift: Shift): string | undefined {
  const rects = parseRanges(list);
  const moved = rects.flatMap((rect) => shiftRect(rect, shift) ?? []);
  return moved.length === rects.length && storedRanges(moved) === storedRanges(rects) ? list : storedRanges(moved);
}

/** A break lies before the line that its id gives. */
function shiftBreaks(list: XmlElement, shift: Shift): boolean {
  if (list.name !== (shift.axis === "rows" ? "rowBreaks" : "colBreaks")) return true;
  for (const entry of list.children()) {
    const id = shiftIndex(entry.number("id") ?? 0, shift);
    if (id) entry.set({ id });
    else list.remove(entry);
  }
  const left = list.children();
  list.set({ count: left.length, manualBreakCount: left.filter((entry) => entry.flag("man")).length });
  return left.length > 0;
}

function survives(target: XmlElement, shift: Shift): boolean {
  // A range with a sheet of its own, as in a consolidation, need not lie on this one.
  if (MOVED_ELSEWHERE.test(target.name) || target.get("sheet")) return true;
  if (target.name.endsWith("Breaks")) return shiftBreaks(target, shift);
  if (target.name === "sqref") return target.setContent(movedRanges(target.text, shift) ?? "").text !== "";
  for (const name of PLACE_ATTRIBUTES) {
    if (target.get(name) && !target.set({ [name]: movedRanges(target.get(name), shift) }).get(name)) return false;
  }
  const lost = shiftPlaces(target, shift);
  return lost.length === 0 || (target.children().length > 0 && !lost.some(({ name }) => ESSENTIAL.test(name)));
}

/**
 * Moves every range under an element: hyperlinks, sparklines, page breaks, sort orders, protected ranges, scenarios and
 * the like. What has lost all of its cells is removed, and so is a list left empty. Returns the children removed.
 */
export function shiftPlaces(parent: XmlElement, shift: Shift): XmlElement[] {
  const lost = parent.children().filter((child) => !survives(child, shift));
  if (lost.length === 0) return lost;
  parent.remove(...lost);
  if (parent.get("count")) parent.set({ count: parent.children().length });
  return lost;
}
