import type { Location, SheetRegion } from "../../analysis/graph/scope.ts";
import { type Area, cornerOf } from "../../formula/address.ts";
import { fromPattern, toPattern } from "../../formula/pattern.ts";
import { covers, enclose, intersection, type Position, WHOLE_SHEET } from "../../formula/rect.ts";
import { indexAt, isOneLine, regionAt } from "../../formula/region.ts";
import type { Value } from "../../workbook/snapshot.ts";
import { NAME_ERROR, NULL_ERROR, REFERENCE_ERROR, VALUE_ERROR } from "../values/coercion.ts";
import { areaIn, type Evaluate, errorIn, type Frame, type Operand, Reference } from "./operand.ts";

const LINKED = "links to another workbook";

export function referenceTo(areas: readonly Area[]): Operand {
  return areas.every((area) => covers(WHOLE_SHEET, area)) ? new Reference(areas) : REFERENCE_ERROR;
}

function areaAt(region: SheetRegion, frame: Frame): Area {
  const { top, left, bottom, right } = regionAt(region, frame);
  return { sheet: region.sheet, top, left, bottom, right };
}

/** What a reference comes to, unless it is a defined name. */
export function resolve(location: Exclude<Location, { kind: "definition" }>, frame: Frame): Operand {
  if (location.kind === "regions") return referenceTo(location.regions.map((region) => areaAt(region, frame)));
  if (location.kind === "external") return frame.refuse(LINKED);
  return location.kind === "missing-name" ? NAME_ERROR : REFERENCE_ERROR;
}

/** A reference to another workbook, as written in the formula at `home`. */
export function linkReader(reference: string, home: Position): Evaluate {
  const pattern = toPattern(`=${reference}`, home);
  const isFixed = !/[RC](\[|$|[C:])/.test(pattern.slice(pattern.lastIndexOf("!")));
  return (frame) => {
    const area = frame.cells.linkedArea(isFixed ? reference : fromPattern(pattern, frame).slice(1));
    return area ? new Reference([area]) : frame.refuse(LINKED);
  };
}

/** Reads a reference to one cell without making a Reference first. Undefined for any other region. */
export function cellReader({ sheet, rows, columns }: SheetRegion): Evaluate<Value> | undefined {
  if (!isOneLine(rows) || !isOneLine(columns)) return undefined;
  const [[row], [column]] = [rows, columns];
  return (frame) => frame.cells.value(frame, sheet, indexAt(row, frame.row), indexAt(column, frame.column));
}

/** The operators `:`, `,` and space. */
export function joinReferences(symbol: string, left: Operand, right: Operand): Operand {
  if (!(left instanceof Reference && right instanceof Reference)) return errorIn(left) ?? errorIn(right) ?? VALUE_ERROR;
  const areas = [...left.areas, ...right.areas];
  const sheet = areas[0]?.sheet ?? "";
  if (areas.some((area) => area.sheet !== sheet)) return VALUE_ERROR;
  if (symbol === ",") return new Reference(areas);
  if (symbol === ":") return new Reference([areas.reduce((a, b) => ({ sheet, ...enclose(a, b) }))]);
  const shared = left.areas.flatMap((a) => right.areas.flatMap((b) => intersection(a, b) ?? []));
  return shared.length > 0 ? new Reference(shared.map((rect) => ({ sheet, ...rect }))) : NULL_ERROR;
}

/** The `#` operator. */
export function spillOf(anchor: Operand, frame: Frame): Operand {
  const area = areaIn(anchor);
  if (!area) return errorIn(anchor) ?? REFERENCE_ERROR;
  const span = frame.cells.span(frame, cornerOf(area));
  if (!span) return REFERENCE_ERROR;
  return new Reference([{ ...area, bottom: area.top + span.rows - 1, right: area.left + span.columns - 1 }]);
}
