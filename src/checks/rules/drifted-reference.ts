import { compact, partition, range } from "es-toolkit";
import { says } from "../../analysis/lexicon/lexicon.ts";
import { evaluate } from "../../analysis/structure/evaluate.ts";
import { ACROSS, isAmount, isSeam, isUnderPeriod } from "../../analysis/structure/lines.ts";
import { cellsOf, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { type Member, membersOf } from "../../analysis/structure/sums.ts";
import {
  addendsOf,
  areaAt,
  isCall,
  isOneCell,
  numberIn,
  type Reference,
  type Term,
} from "../../analysis/structure/term.ts";
import { areaOf, type CellAddress, cornerOf, formatPosition } from "../../formula/address.ts";
import { fromPattern } from "../../formula/pattern.ts";
import { covers, heightOf, widthOf } from "../../formula/rect.ts";
import { closeValue } from "../../workbook/snapshot.ts";
import { differenceOf } from "../evidence/difference.ts";
import { halvesOf } from "../evidence/halves.ts";
import { hasItsInputs } from "../evidence/suspects.ts";
import { defineRule, type Fault, filledWith, named } from "../rule.ts";
import { periodOf } from "./schedule/periods.ts";

const SHORTEST_ROW = 3;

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

/** Each vintage of a schedule is held on its own period of the line, so the next one's is held too. */
const isVintage = (scan: Scan, held: CellAddress): boolean =>
  scan.graph.readers(areaOf(ACROSS.step(held, 1))).some(({ link }) => !link.columns[0].relative);

/** Arithmetic whose first period is right, and which goes on reading that period of a line that moves. */
function heldOnFirst(scan: Scan, { block, first, formula }: Fill): Fault | undefined {
  const { references, calls } = formula;
  if (widthOf(block) < SHORTEST_ROW || heightOf(block) > 1 || !calls.every((call) => isCall(call, "*", "/")))
    return undefined;
  const rowOf = (reference: Reference) => `${areaAt(reference, first).top} ${reference.sheet ?? first.sheet}`;
  const isHeldBack = (reference: Reference) => {
    const held = cornerOf(areaAt(reference, first));
    const line = (by: number) => ACROSS.step(held, by);
    if (!isAmount(scan, held) || !isAmount(scan, line(1)) || !isUnderPeriod(scan, first)) return false;
    // A line set against its own start, or carried on from it, is meant to look back.
    const lines = [`${first.row} ${first.sheet}`, ...references.filter((other) => other !== reference).map(rowOf)];
    const periods = range(widthOf(block));
    const isLevel = (by: number) =>
      isAmount(scan, line(by)) && periodOf(scan, ACROSS.step(first, by)) === periodOf(scan, line(by));
    if (lines.includes(rowOf(reference)) || !periods.every(isLevel)) return false;
    const moves = periods.some((by) => scan.number(line(by)) && scan.number(line(by)) !== scan.number(held));
    // Instalments are rightly a share of the balance or the outlay at the start.
    const label = scan.rowLabel(held);
    const isSpread = calls.some((call) => isCall(call, "/")) && references.every(({ columns }) => !columns[0].relative);
    const isInstalment = isSpread || says("stock", label) || says("balance", label) || isVintage(scan, held);
    return moves && !says("opening", label) && !(calls.length > 0 && isInstalment);
  };
  const reference = references.find((each) => isOneCell(each) && !each.columns[0].relative && isHeldBack(each));
  const held = reference && cornerOf(areaAt(reference, first));
  const message =
    held && `A $ holds every period of this row on ${named(scan, held)}, though that line has a figure for each.`;
  return message ? { severity: "warning", ifNew: "note", areas: [block], message } : undefined;
}

/** A row that takes up another line or other items part of the way along, where the rows around it change nothing. */
function changesCourse(scan: Scan, one: Fill, other: Fill): Fault | undefined {
  const last = ACROSS.step(other.first, -1);
  const difference = differenceOf(other.formula.term, one.formula.term, other.first);
  if (!["shorter", "longer", "shifted", "period"].includes(difference.kind) || isSeam(scan, last, other.first, ACROSS))
    return undefined;
  if (!isUnderPeriod(scan, last) || !hasItsInputs(scan, { formula: one.formula, near: last }, other.first))
    return undefined;
  const [was, is] = [one, other].map(({ formula }) => evaluate(scan, formula.term, other.first));
  // Each stage of a forecast may have an assumption of its own.
  const isStage = difference.kind === "shifted" && scan.typedNumber(cornerOf(difference.found)) !== undefined;
  if (isStage || Number.isNaN(was) || closeValue(was ?? 0, is ?? 0)) return undefined;
  const message = `This row reads other cells from ${formatPosition(other.first)} on, while the rows around it go on as before. Filled from ${formatPosition(last)}, it would be ${fromPattern(one.formula.pattern, other.first)}.`;
  return { severity: "warning", ifNew: "note", areas: [one.block, other.block], message };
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
  *find(scan, { isReported }) {
    for (const fill of scan.fills) yield* comparisonsIn(fill).flatMap((sides) => offItsLine(scan, fill, sides) ?? []);
    for (const [one, other] of halvesOf(scan)) {
      const isOpen = !isReported(one.first) && !isReported(other.first);
      yield* compact([
        heldBack(scan, one, other) ?? heldBack(scan, other, one) ?? (isOpen && changesCourse(scan, one, other)),
      ]);
    }
    yield* scan.fills.flatMap((fill) => heldOnFirst(scan, fill) ?? []);
  },
});
