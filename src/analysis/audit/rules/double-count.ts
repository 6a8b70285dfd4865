import { formatPosition, formatRect } from "../../../formula/address.ts";
import { coalesce, contains, sizeOf } from "../../../formula/rect.ts";
import { areasAt } from "../evaluate.ts";
import { type Fault, filledFrom, listed, type Rule } from "../fault.ts";
import type { Fill, Scan } from "../scan.ts";
import { isTotal, keyOf, type Member, type Members, membersAt, membersOf } from "../sums.ts";

/** The members that are also inside `subtotal`, with the same sign. */
function repeatedIn(scan: Scan, { first, formula }: Fill, members: Members, subtotal: Member): Member[] {
  const parts = [...(membersAt(scan, subtotal.cell)?.values() ?? [])].filter(
    ({ cell }) => scan.number(cell) !== undefined,
  );
  const repeated = parts.filter(
    ({ cell, weight }) => (members.get(keyOf(cell))?.weight ?? 0) * weight * subtotal.weight > 0,
  );
  if (repeated.length === parts.length) return repeated;
  // One item in common may be meant, unless a single range runs over both it and its subtotal.
  const range = areasAt(formula.references, first).find(
    (area) => sizeOf(area) > 1 && contains(area, subtotal.cell.row, subtotal.cell.column),
  );
  const isList = parts.every(({ weight }) => weight > 0) && scan.formula(subtotal.cell)?.references.length === 1;
  return isList ? repeated.filter(({ cell }) => range && contains(range, cell.row, cell.column)) : [];
}

function doubleCounted(scan: Scan, fill: Fill): Fault | undefined {
  const { block, first, formula } = fill;
  const members = isTotal(formula.term) ? membersOf(formula.term, first) : undefined;
  if (!members || members.has(keyOf(first))) return undefined;
  const doubles = [...members.values()]
    .filter(({ cell }) => scan.formula(cell) !== formula)
    .map((subtotal) => ({ subtotal, repeated: repeatedIn(scan, fill, members, subtotal) }))
    .filter(({ repeated }) => repeated.length > 0);
  if (doubles.length === 0) return undefined;
  const dropped = new Set(doubles.flatMap(({ repeated }) => repeated.map(({ cell }) => keyOf(cell))));
  const kept = [...members].flatMap(([key, member]) => (dropped.has(key) ? [] : member));
  const isPlain = kept.every(({ cell, weight }) => weight === 1 && cell.sheet === first.sheet);
  const ranges = coalesce(kept.map(({ cell }) => cell)).map(formatRect);
  const isRange = areasAt(formula.references, first).some((area) => sizeOf(area) > 1);
  const subtotals = listed(doubles.map(({ subtotal }) => formatPosition(subtotal.cell)));
  const items = listed(coalesce(doubles.flatMap(({ repeated }) => repeated.map(({ cell }) => cell))).map(formatRect));
  return {
    severity: isRange && doubles.some(({ repeated }) => repeated.length > 1) ? "error" : "warning",
    areas: [block],
    message: `This adds ${items} twice: directly, and again through the subtotal in ${subtotals}.`,
    ...(isPlain && { mend: filledFrom(`=SUM(${ranges})`, first) }),
  };
}

export const doubleCount: Rule = {
  name: "double-count",
  find: (scan) => scan.fills.flatMap((fill) => doubleCounted(scan, fill) ?? []),
};
