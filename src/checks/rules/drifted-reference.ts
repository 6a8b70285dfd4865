import { compact, partition } from "es-toolkit";
import { cellsOf, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { type Member, membersOf } from "../../analysis/structure/sums.ts";
import { addendsOf, areaAt, isCall, isOneCell, numberIn, type Term } from "../../analysis/structure/term.ts";
import { type CellAddress, cornerOf, formatPosition } from "../../formula/address.ts";
import { covers } from "../../formula/rect.ts";
import { differenceOf } from "../evidence/difference.ts";
import { halvesOf } from "../evidence/halves.ts";
import { defineRule, type Fault, filledWith, named } from "../rule.ts";

type Side = readonly Member[];

const sideOf = (term: Term | undefined, cell: CellAddress): Side =>
  term && addendsOf(term).every((addend) => addend.term.kind === "reference" && isOneCell(addend.term))
    ? [...(membersOf(term, cell)?.values() ?? [])]
    : [];

/** The parts of a formula that set one period against another: an average, a growth rate or a change. */
function comparisonsIn({ first, formula }: Fill): Side[][] {
  const [ratio, one, more] = addendsOf(formula.term);
  const isGrowth = one?.sign === -1 && numberIn(one.term) === 1 && !more;
  return formula.parts.flatMap((part) => {
    if (part.kind === "sum") {
      const sides = partition(sideOf(part, first), ({ weight }) => weight > 0);
      return sides[0].length > 1 ? [sides] : [];
    }
    if (!isCall(part, "AVERAGE", "/") || part.operands.length !== 2) return [];
    const sides = part.operands.map((operand) => sideOf(operand, first));
    return part.name === "AVERAGE" || (isGrowth && ratio?.term === part) ? [sides] : [];
  });
}

function offItsLine(scan: Scan, fill: Fill, [one = [], other = []]: readonly Side[]): Fault | undefined {
  const [a, b] = [one[0]?.cell, other[0]?.cell];
  if (!a || !b || one.length !== other.length || Math.abs(a.column - b.column) !== 1) return undefined;
  const isIn = (side: Side, head: CellAddress) =>
    side.every(({ cell }) => cell.sheet === a.sheet && cell.column === head.column);
  const beyond = (side: Side, rest: Side) =>
    side.filter(({ cell }) => !rest.some((each) => each.cell.row === cell.row));
  const [[odd, second], [twin]] = [beyond(one, other), beyond(other, one)];
  if (!isIn(one, a) || !isIn(other, b) || !odd || !twin || second) return undefined;
  // Each line has a figure in both periods, and the two are different things.
  const [own, theirs] = [odd, twin].map(({ cell }) => [a, b].map(({ column }) => scan.number({ ...cell, column })));
  if ([own, theirs].flat().includes(undefined) || own?.some((value, at) => value === theirs?.[at])) return undefined;
  if (own?.[0] === theirs?.[1] || own?.[1] === theirs?.[0] || fill.block.left === fill.block.right) return undefined;
  const message = `This sets two periods side by side, and takes ${named(scan, odd.cell)} in one but ${named(scan, twin.cell)} in the other.`;
  return { severity: "warning", areas: [fill.block], message };
}

/** One part of a row is held on its first period's figure, while the rest reads each period's own. */
function heldBack(scan: Scan, held: Fill, free: Fill): Fault | undefined {
  const difference = differenceOf(free.formula.term, held.formula.term, held.first);
  if (difference.kind !== "anchor" || !covers(difference.found, difference.expected)) return undefined;
  const hasOwn = (cell: CellAddress) =>
    free.formula.references.every((reference) => scan.number(cornerOf(areaAt(reference, cell))) !== undefined);
  const cells = cellsOf([held.block]).slice(1);
  const isAcross = held.formula.references.some(
    (reference, index) => !reference.columns[0].relative && free.formula.references[index]?.columns[0].relative,
  );
  if (!isAcross || !cells.every(hasOwn)) return undefined;
  return {
    severity: "warning",
    ifNew: "note",
    areas: [held.block],
    message: `A $ holds this on ${formatPosition(cornerOf(difference.expected))}, while the rest of the row (see ${formatPosition(free.first)}) reads each period's own figure.`,
    fix: filledWith(free.formula.pattern),
  };
}

/**
 * A reference that has left its line or its period, all along a fill.
 *
 *     Return     =C9/AVERAGE(C2+C3,B2+B4)    found. With B2+B3 it is left.
 *     Interest   =B5*$B6   =C5*$B6   =D5*D6   =E5*E6    the first two are found
 */
export const driftedReference = defineRule({
  name: "drifted-reference",
  needs: "values",
  *find(scan) {
    for (const fill of scan.fills) yield* comparisonsIn(fill).flatMap((sides) => offItsLine(scan, fill, sides) ?? []);
    for (const [one, other] of halvesOf(scan))
      yield* compact([heldBack(scan, one, other) ?? heldBack(scan, other, one)]);
  },
});
