import { partition } from "es-toolkit";
import { saysCheck } from "../../analysis/structure/checks.ts";
import { areasAt } from "../../analysis/structure/evaluate.ts";
import { DOWN, isLike } from "../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { isTotal, keyOf, type Member, type Members, membersAt, membersOf } from "../../analysis/structure/sums.ts";
import { addendsOf, areaAt, isOneCell } from "../../analysis/structure/term.ts";
import { areaOf, coalesceCells, formatPosition, formatRect } from "../../formula/address.ts";
import { coalesce, sizeOf } from "../../formula/rect.ts";
import { repeatedIn } from "../evidence/doubles.ts";
import { defineRule, type Fault, filledFrom, listed, named, place } from "../rule.ts";

function namedTwice(scan: Scan, fill: Fill, members: Members): Fault | undefined {
  const { block, first } = fill;
  const twice = [...members.values()].filter(({ weight }) => Math.abs(weight) > 1);
  const [only] = twice;
  if (!only) return undefined;
  if (members.size === 1) {
    // =B2+B2 may be a way to double, unless the line next to B2 is left unread.
    const unread = [-1, 1]
      .map((by) => DOWN.step(only.cell, by))
      .find((cell) => cell.row !== first.row && isLike(scan, cell, only.cell) && !scan.graph.isReferenced(cell));
    const message =
      unread && `This adds ${place(areaOf(only.cell), first)} twice, and nothing reads ${named(scan, unread)}.`;
    return message ? { severity: "warning", ifNew: "note", areas: [block], message } : undefined;
  }
  const message = `This adds ${listed(twice.map(({ cell }) => place(areaOf(cell), first)))} more than once.`;
  const once = [...members.values()].map(({ cell, weight }) => ({ cell, weight: Math.sign(weight) }));
  return { severity: "warning", areas: [block], message, ...fixTo(once, fill) };
}

/** One cell both added and taken off, where the other of the two was meant to be its neighbour. */
function cancelled(scan: Scan, { block, first, formula }: Fill): Fault | undefined {
  const cells = addendsOf(formula.term).flatMap(({ sign, term }) =>
    term.kind === "reference" && isOneCell(term) ? { sign, key: JSON.stringify(term), area: areaAt(term, first) } : [],
  );
  const twice = cells.find((one) => one.sign < 0 && cells.some(({ sign, key }) => sign > 0 && key === one.key));
  // In a check, it is a check that cannot fail.
  if (!twice || scan.graph.readers(block).length === 0 || saysCheck(scan.rowLabel(first))) return undefined;
  const message = `This adds ${place(twice.area, first)} and takes it off again, so it counts for nothing.`;
  return { severity: "warning", ifNew: "note", areas: [block], message };
}

/** A line that is taken off a result from which it has been taken already. Either of the two may be the slip. */
function deductedTwice(scan: Scan, { block, first }: Fill, members: Members): Fault | undefined {
  const [results, taken] = partition([...members.values()], ({ weight }) => weight > 0);
  const [result, other] = results;
  const within = result && !other && result.cell.column === first.column ? membersAt(scan, result.cell) : undefined;
  const line = taken.find(({ cell }) => scan.number(cell) && (within?.get(keyOf(cell))?.weight ?? 0) < 0);
  if (!result || !line) return undefined;
  const message = `This takes off ${named(scan, line.cell)}, which ${named(scan, result.cell)} has had taken off already.`;
  return { severity: "warning", ifNew: "note", areas: [block], message };
}

function fixTo(members: readonly Member[], { block, first: home, formula }: Fill): Pick<Fault, "fix"> {
  // An anchored member would not survive being filled from a formula of plain addresses.
  const isRelative = formula.references.every(({ rows, columns }) =>
    [...rows, ...columns].every((end) => end.relative),
  );
  if (!isRelative && sizeOf(block) > 1) return {};
  const ranges = (sign: number) =>
    coalesceCells(members.filter(({ weight }) => weight * sign > 0).map(({ cell }) => cell)).map((area) =>
      place(area, home),
    );
  const part = (sign: number) => {
    const list = ranges(sign).join(",");
    return list && (sign > 0 ? "" : "-") + (/[:,]/.test(list) ? `SUM(${list})` : list);
  };
  return { fix: filledFrom(`=${part(1)}${part(-1)}`, home) };
}

function doubleCounted(scan: Scan, fill: Fill): Fault | undefined {
  const { block, first, formula } = fill;
  const members = isTotal(formula.term) ? membersOf(formula.term, first) : undefined;
  if (!members || members.has(keyOf(first))) return undefined;
  const doubles = [...members.values()]
    .filter(({ cell }) => scan.formula(cell) !== formula)
    .map((subtotal) => ({ subtotal, repeated: repeatedIn(scan, members, subtotal) }))
    .filter(({ repeated }) => repeated.length > 0);
  if (doubles.length === 0)
    return namedTwice(scan, fill, members) ?? deductedTwice(scan, fill, members) ?? cancelled(scan, fill);
  const dropped = new Set(doubles.flatMap(({ repeated }) => repeated.map(({ cell }) => keyOf(cell))));
  const kept = [...members].flatMap(([key, member]) => (dropped.has(key) ? [] : member));
  const isRange = areasAt(formula.references, first).some((area) => sizeOf(area) > 1);
  const subtotals = listed(doubles.map(({ subtotal }) => formatPosition(subtotal.cell)));
  const items = listed(coalesce(doubles.flatMap(({ repeated }) => repeated.map(({ cell }) => cell))).map(formatRect));
  return {
    severity: isRange && doubles.some(({ repeated }) => repeated.length > 1) ? "error" : "warning",
    ifNew: "warning",
    areas: [block],
    message: `This adds ${items} twice: directly, and again through the subtotal in ${subtotals}.`,
    ...fixTo(kept, fill),
  };
}

/**
 * A total that takes in both a subtotal and its items, or one cell twice.
 *
 *     Rent       40
 *     Subtotal   =SUM(B1:B2)
 *     Total      =SUM(B1:B4)    found. =B3+B4 is left.
 */
export const doubleCount = defineRule({
  name: "double-count",
  needs: "values",
  isIndirect: true,
  find: (scan) => scan.fills.flatMap((fill) => doubleCounted(scan, fill) ?? []),
});
