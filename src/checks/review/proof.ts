import { blocksOf } from "../../analysis/graph/blocks.ts";
import { graphOf, type Precedent } from "../../analysis/graph/graph.ts";
import { networkRisks } from "../../analysis/network/risks.ts";
import { passes } from "../../analysis/structure/checks.ts";
import type { KeyOutput } from "../../analysis/structure/key-outputs.ts";
import { AreaSet, scanOf } from "../../analysis/structure/scan.ts";
import { shownMove } from "../../analysis/structure/shown-move.ts";
import { isTotal, membersOf } from "../../analysis/structure/sums.ts";
import { type Term, toTerm } from "../../analysis/structure/term.ts";
import { someOf } from "../../base/wording.ts";
import type { ChangedCell, Scenario } from "../../calc/scenario.ts";
import type { Copy } from "../../calc/what-if/copy.ts";
import { assertionsFailedBy, checksFailedBy, errorsAmong, movedIn } from "../../calc/what-if/effect.ts";
import { keyOutputsOf, outputsAmong } from "../../calc/what-if/outputs.ts";
import { type Area, type CellAddress, coalesceCells, formatArea, formatCell } from "../../formula/address.ts";
import { intersection } from "../../formula/rect.ts";
import { sweep } from "../../formula/region.ts";
import { parseFormula } from "../../formula/syntax.ts";
import { cellsIn, findCell, valueAt } from "../../workbook/cells.ts";
import { contentOf, type Edit, sameContent, writtenCells } from "../../workbook/edit.ts";
import { WorkbookError } from "../../workbook/errors.ts";
import { cellsWritten } from "../../workbook/moves.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { closeValue, isError, type Snapshot, sameValue, type Value } from "../../workbook/snapshot.ts";
import { Transaction } from "../../workbook/transaction.ts";
import { repeatedIn } from "../evidence/doubles.ts";
import type { OutputMove, Proof } from "./prover.ts";
import { exists, targetsOf, validateTrial } from "./trial.ts";

const MOST_MOVES = 5;
const MOST_PLACES = 3;
/** A loop's results wander by less. */
const NOISE = 1e-7;

const places = (cells: readonly CellAddress[]): string => someOf(coalesceCells(cells).map(formatArea), MOST_PLACES);

function entryProblem(snapshot: Snapshot, edits: readonly Edit[]): string | undefined {
  const missing = targetsOf(edits).find((area) => !exists(snapshot, area));
  if (missing) return `${formatArea(missing)} is not among the workbook's cells`;
  try {
    validateTrial(snapshot, edits);
  } catch (error) {
    if (error instanceof WorkbookError) return `Excel would not take it. ${error.message.replace(/\.$/, "")}`;
    throw error;
  }
  const isIdle = (edit: Edit) =>
    edit.kind === "set_cells" &&
    [...writtenCells(edit)].every((cell) => sameContent(cell.content, contentOf(findCell(snapshot, cell))));
  return edits.every(isIdle) ? "it is what the cells hold already" : undefined;
}

/** A new loop passes through the fix, so the fix must read a cell that it reaches. Few do, and the rest need no new graph. */
function mayLoop({ graph }: Copy, { after, edits }: Transaction, scenario: Scenario): boolean {
  const readsReached = (area: Area) =>
    blocksOf(graph.scope, requireSheet(after, area.sheet), area).some((block) => {
      const written = intersection(block, area);
      return (
        written && block.refers.links.some((link) => scenario.reaches({ sheet: link.sheet, ...sweep(link, written) }))
      );
    });
  return edits.some((edit) => edit.kind !== "set_cells" || readsReached(edit.area));
}

/** In a model that iterates, a period may join the loop that the rest of its row is in. */
function loopProblem({ snapshot, graph }: Copy, { after, edits }: Transaction): string | undefined {
  const cycles = graphOf(after).cyclesFrom(targetsOf(edits));
  if (cycles.length === 0) return undefined;
  const keyOf = snapshot.calculation.iterate ? ({ sheet, row }: CellAddress) => `${sheet}!${row}` : formatCell;
  const looping = new Set(graph.cycles().flat().map(keyOf));
  const joined = cycles.flat().filter((cell) => !looping.has(keyOf(cell)));
  return joined.length > 0 ? `it makes a circular reference through ${places(joined)}` : undefined;
}

/** A total that would take in a subtotal along with its items, as it does not now. */
function doubleProblem({ snapshot, graph }: Copy, edits: readonly Edit[]): string | undefined {
  const [scan, written] = [scanOf(snapshot), new AreaSet(targetsOf(edits))];
  const doubleIn = (term: Term | undefined, cell: CellAddress) => {
    const members = term && isTotal(term) ? membersOf(term, cell) : undefined;
    const subtotals = [...(members?.values() ?? [])].filter((member) => !written.has(member.cell));
    return subtotals.flatMap((subtotal) => (members ? repeatedIn(scan, members, subtotal) : []))[0];
  };
  // A fix is one formula filled, so its first cell speaks for it.
  for (const [first] of edits.map((edit) => (edit.kind === "set_cells" ? writtenCells(edit) : []))) {
    if (!first || !("formula" in first.content)) continue;
    const cell = { sheet: requireSheet(snapshot, first.sheet).name, row: first.row, column: first.column };
    const double = doubleIn(toTerm(parseFormula(first.content.formula), graph.scope, cell), cell);
    if (double && !doubleIn(scan.formula(cell)?.term, cell)) return `it counts ${formatCell(double.cell)} twice`;
  }
  return undefined;
}

/** The cell had this error before, and still reads a cell that has it. That is another fault's doing. */
function passesOn({ before, after }: Transaction, cell: CellAddress, error: Value): boolean {
  const hasIt = ({ area }: Precedent) =>
    [...cellsIn(requireSheet(before, area.sheet), area)].some((read) => sameValue(read.cell.value, error));
  return sameValue(valueAt(before, cell), error) && graphOf(after).precedents(cell).some(hasIt);
}

function resultProblem(transaction: Transaction, scenario: Scenario, changes: readonly ChangedCell[]) {
  const { edits } = transaction;
  for (const cell of cellsWritten(edits)) {
    const value = scenario.value(cell);
    if (value === undefined) return `${formatCell(cell)} could not be calculated: ${scenario.reason(cell)}`;
    if (isError(value) && !passesOn(transaction, cell, value)) return `it gives ${value.error} in ${formatCell(cell)}`;
  }
  const errors = errorsAmong(changes).map(({ cells, error }) => `${error} in ${cells}`);
  return errors.length > 0 ? `it gives ${someOf(errors, MOST_PLACES)}` : undefined;
}

function checkProblem(copy: Copy, edits: readonly Edit[], changes: readonly ChangedCell[]): string | undefined {
  const broken = [
    ...checksFailedBy(changes, (cell) => copy.checkAt(cell)),
    ...assertionsFailedBy(copy, copy.assertionsAfter(edits)),
  ].map(({ cell, label }) => `${JSON.stringify(label)} (${cell})`);
  return broken.length > 0 ? `it breaks the check ${someOf(broken, MOST_PLACES)}` : undefined;
}

function movesOf({ snapshot }: Copy, scenario: Scenario, outputs: readonly KeyOutput[]) {
  const moves = outputs.flatMap(({ cell, label }): { size: number; move: OutputMove }[] => {
    const [from, to] = [valueAt(snapshot, cell), scenario.value(cell)];
    if (to === undefined || closeValue(from, to, NOISE)) return [];
    const [before, after] = shownMove(snapshot, cell, from, to);
    const move = { cell: formatCell(cell), label, before, after };
    if (typeof from !== "number" || typeof to !== "number") return [{ size: 1, move }];
    const size = Math.abs(to - from) / Math.max(Math.abs(from), Math.abs(to));
    return [{ size, move: from === 0 ? move : { ...move, change: (to - from) / Math.abs(from) } }];
  });
  return moves.sort((a, b) => b.size - a.size).slice(0, MOST_MOVES);
}

/**
 * Tries a fix on the calculation copy, whoever proposed it. It holds if its cells exist, Excel would take it, it reaches
 * nothing outside the workbook, it calculates, and it makes no loop, no double count, no error value and no failing check. That shows
 * what the fix does, and not that it is what the model's author meant.
 * @param charge is told how many formulas were evaluated
 */
export function proveFix(copy: Copy, edits: readonly Edit[], charge?: (evaluations: number) => void): Proof {
  const transaction = new Transaction(copy.snapshot, edits);
  // The formula is not quoted, since a withheld fix must not be there to copy.
  const unfit =
    entryProblem(copy.snapshot, edits) ??
    (networkRisks(transaction).length > 0 ? "it reaches outside the workbook" : undefined);
  if (unfit) return { proved: false, reason: unfit };
  const scenario = copy.edited(edits);
  charge?.(scenario.evaluations);
  const changes = movedIn(scenario);
  const harm =
    (mayLoop(copy, transaction, scenario) ? loopProblem(copy, transaction) : undefined) ??
    doubleProblem(copy, edits) ??
    resultProblem(transaction, scenario, changes);
  if (harm) return { proved: false, reason: harm };
  const broken = checkProblem(copy, edits, changes);
  if (broken) return { proved: false, reason: broken, breaksCheck: true };

  const outputs = keyOutputsOf(copy);
  const key = movesOf(copy, scenario, outputs);
  const moves = key.length > 0 ? key : movesOf(copy, scenario, outputsAmong(copy, changes, MOST_MOVES));
  const isMended = (change: ChangedCell) => {
    const check = copy.checkAt(change);
    if (check) return !passes(check, change.before) && passes(check, change.after);
    return isError(change.before) && !isError(change.after);
  };
  const unknown = scenario.unpredictable();
  return {
    proved: true,
    moves: moves.map(({ move }) => move),
    movesKeyOutput: key.length > 0 || (outputs.length === 0 && moves.length > 0),
    size: moves[0]?.size ?? 0,
    mends: coalesceCells(changes.filter(isMended)),
    unpredictable: unknown.length,
    ...(unknown[0] && { whyUnpredictable: `${formatCell(unknown[0])}: ${unknown[0].reason.replace(/\.$/, "")}` }),
  };
}
