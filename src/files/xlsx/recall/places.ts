import { reversed, type Shift } from "../../../formula/shift.ts";
import type { Package } from "../package/package.ts";
import { ORDER } from "../package/vocabulary.ts";
import { anchorsIn } from "../read/anchors.ts";
import { shiftDrawing } from "../restructure/drawings.ts";
import { shiftPlaces } from "../restructure/places.ts";
import type { XmlElement } from "../xml/element.ts";
import { PLACED, type Removed } from "./record.ts";

const spelling = (target: XmlElement | undefined): string | undefined => target?.clone().toXml();

function anchorsOf(drawing: XmlElement | undefined): Map<string | undefined, XmlElement> {
  const anchors = drawing?.children().flatMap(anchorsIn) ?? [];
  return new Map(anchors.map((anchor) => [anchor.descendants("cNvPr")[0]?.get("id"), anchor]));
}

const cornersOf = (anchor: XmlElement | undefined): XmlElement[] =>
  anchor?.children().filter(({ name }) => name === "from" || name === "to") ?? [];

function restorers(parts: Package, path: string, old: Package, deletion: Shift): (() => void)[] {
  const [worksheet, original, cut] = [parts.xml(path), old.xml(path), old.xml(path).clone()];
  shiftPlaces(cut, deletion);
  const lists = PLACED.filter((name) => spelling(cut.child(name)) === spelling(worksheet.child(name))).map(
    (name) => () => {
      const list = original.child(name);
      worksheet.remove(worksheet.child(name));
      if (list) worksheet.add(list.clone(), ORDER.worksheet);
    },
  );
  const drawing = old.relatedXml(path, "drawing");
  const squeezed = drawing?.clone();
  if (squeezed) shiftDrawing(squeezed, deletion);
  const [before, expected] = [anchorsOf(drawing), anchorsOf(squeezed)];
  const anchors = [...anchorsOf(parts.relatedXml(path, "drawing"))]
    .filter(
      ([id, anchor]) => cornersOf(anchor).map(spelling).join() === cornersOf(expected.get(id)).map(spelling).join(),
    )
    .map(([id, anchor]) => () => {
      const others = anchor.children().filter((child) => !cornersOf(anchor).includes(child));
      anchor.setContent([...cornersOf(before.get(id)).map((corner) => corner.clone()), ...others]);
    });
  return [...lists, ...anchors];
}

/**
 * Asked before lines are inserted, and run after. Where they undo a deletion, page breaks, protected ranges and the
 * places of pictures become what they were, unless they have been changed since.
 */
export function placeRestorer(parts: Package, path: string, shift: Shift, records: readonly Removed[]): () => void {
  const holders = shift.count > 0 ? records.filter(({ sheets }) => sheets.some((sheet) => sheet.path === path)) : [];
  const steps = holders.flatMap((record) => restorers(parts, path, record.parts, reversed(shift)));
  return () => {
    for (const step of steps) step();
  };
}
