import type { Scan } from "../../analysis/structure/scan.ts";
import { keyOf, type Member, type Members, membersAt } from "../../analysis/structure/sums.ts";

/** The members that are also inside `subtotal`, with the same sign. */
export function repeatedIn(scan: Scan, members: Members, subtotal: Member): Member[] {
  const all = [...(membersAt(scan, subtotal.cell)?.values() ?? [])];
  const figures = all.filter(({ cell }) => scan.number(cell) !== undefined);
  // A form that is not filled in yet will count its items twice as soon as it is.
  const parts = figures.length > 0 ? figures : all;
  const repeated = parts.filter(
    ({ cell, weight }) => (members.get(keyOf(cell))?.weight ?? 0) * weight * subtotal.weight > 0,
  );
  // A difference may share a term with what it is added to. A list may not.
  const isList = figures.length > 0 && parts.every(({ weight }) => weight > 0);
  return repeated.length === parts.length || isList ? repeated : [];
}
