import { difference, sum } from "es-toolkit";
import { reads } from "../../../analysis/lexicon/figure-words.ts";
import { says } from "../../../analysis/lexicon/lexicon.ts";
import { numbersIn } from "../../../analysis/structure/evaluate.ts";
import { isDate, textOf } from "../../../analysis/structure/headings.ts";
import {
  between,
  DIRECTIONS,
  type Direction,
  DOWN,
  isAmount,
  isLike,
  lengthOf,
  moveTo,
} from "../../../analysis/structure/lines.ts";
import { cellsOf, type Scan } from "../../../analysis/structure/scan.ts";
import { saysTotal } from "../../../analysis/structure/sums.ts";
import { type Area, type CellAddress, cornerOf } from "../../../formula/address.ts";
import { sizeOf } from "../../../formula/rect.ts";
import { closeValue } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import { namesIn, Wording } from "../../request/request.ts";
import { periodOrder } from "../schedule/periods.ts";
import { isSubtotal } from "../short-range/omissions.ts";

const LONGEST = 5000;
const NEARBY = [1, -1, 2, -2, 3, -3, 4, -4];

/** A range along one row or column, and the like figures that follow on from either end. */
export interface Extent {
  readonly area: Area;
  readonly direction: Direction;
  /** Outward from each end, with the range's own end cell first. */
  readonly sides: readonly (readonly [CellAddress, ...CellAddress[]])[];
  readonly rest: readonly CellAddress[];
}

/** Across a row stand a record's fields, unless their headings count on. After months, a "Target" is no month. */
function isNamedAlike(scan: Scan, cell: CellAddress, end: CellAddress, direction: Direction): boolean {
  const [name, last] = [cell, end].map((each) => direction.cross.label(scan, each).replace(/\d+/g, ""));
  if (name === last || periodOrder(scan, cell, end, direction) !== 0) return true;
  return direction === DOWN && [-1, 1].every((by) => periodOrder(scan, DOWN.step(end, by), end, DOWN) === 0);
}

export function extentOf(scan: Scan, area: Area): Extent | undefined {
  const direction = DIRECTIONS.find((way) => lengthOf(area, way.cross) === 1);
  if (!direction || sizeOf(area) < 2 || sizeOf(area) > LONGEST) return undefined;
  const total = sum(numbersIn(scan, area));
  const sides = direction.ends(area).map((index, which) => {
    const end = moveTo(cornerOf(area), direction, index);
    const side: [CellAddress, ...CellAddress[]] = [end];
    const isItem = (cell: CellAddress) =>
      scan.number(end) !== undefined &&
      isLike(scan, cell, end) &&
      isNamedAlike(scan, cell, end, direction) &&
      !closeValue(scan.number(cell) ?? 0, total) &&
      isDate(scan.cell(cell)) === isDate(scan.cell(end)) &&
      scan.formula(cell) === scan.formula(end) &&
      (direction.cross.label(scan, cell) !== "") === (direction.cross.label(scan, end) !== "") &&
      !saysTotal(direction.cross.label(scan, cell));
    const by = which === 0 ? -1 : 1;
    while (side.length <= LONGEST && isItem(direction.step(end, by * side.length)))
      side.push(direction.step(end, by * side.length));
    return side;
  });
  return { area, direction, sides, rest: sides.flatMap((side) => side.slice(1)) };
}

export const wholeOf = ({ area, sides: [head, tail] }: Extent): Area =>
  between(head?.at(-1) ?? cornerOf(area), tail?.at(-1) ?? cornerOf(area));

export const totalWithin = (scan: Scan, { area, direction }: Extent): CellAddress | undefined =>
  cellsOf([area]).find(
    (cell) =>
      isSubtotal(scan, cell, direction) &&
      scan.areasReadBy(cell).some((read) => sizeOf(read) > 1) &&
      [-1, 1].every((by) => scan.formula(direction.step(cell, by)) !== scan.formula(cell)),
  );

/**
 * Whether the part was picked on purpose: it is at most half, a field of the records sets it apart, or its label or
 * the request gives its length, names an entry at the cut, or speaks of a part.
 */
export function isChosen({ scan, request }: ChangeSet, extent: Extent, label: string): boolean {
  const { area, direction, sides, rest } = extent;
  const text = `${label}\n${request?.asked.words ?? ""}`;
  const wording = new Wording(text);
  const cuts = sides.filter((side) => side.length > 1);
  const isSetApart = (end: CellAddress, next: CellAddress) =>
    NEARBY.some((by) => {
      const field = (cell: CellAddress) => textOf(scan.cell(direction.cross.step(cell, by)));
      return field(end) !== field(next) && cellsOf([area]).every((cell) => field(cell) === field(end));
    });
  const isNamed = (cell: CellAddress) => wording.names(direction.cross.label(scan, cell));
  return (
    sizeOf(area) <= rest.length ||
    rest.every((cell) => scan.number(cell) === 0) ||
    wording.hasCount(sizeOf(area)) ||
    says("selective", label) ||
    reads("running", text) ||
    says("partial", label) ||
    cuts.every(([end, next = end]) => isNamed(end) || isNamed(next) || isSetApart(end, next))
  );
}

/** The first cell of a line nearby that the label names, if the label has no word of the line that is read. */
export function lineNamed(scan: Scan, { area, direction }: Pick<Extent, "area" | "direction">, label: string) {
  const [read, wording] = [cornerOf(area), new Wording(label)];
  const own = direction.label(scan, read);
  return NEARBY.map((by) => direction.cross.step(read, by)).find((cell) => {
    const other = direction.label(scan, cell);
    const isMentioned = wording.names(own) || difference(namesIn(own), namesIn(other)).some(wording.has);
    return own !== "" && isAmount(scan, cell) && wording.names(other) && !isMentioned;
  });
}
