import { minBy } from "es-toolkit";
import { says } from "../../../analysis/lexicon/lexicon.ts";
import { isTolerance } from "../../../analysis/structure/checks.ts";
import { isYear, textOf } from "../../../analysis/structure/headings.ts";
import { DOWN } from "../../../analysis/structure/lines.ts";
import { AreaSet, cellsOf } from "../../../analysis/structure/scan.ts";
import { linkAt } from "../../../analysis/structure/sums.ts";
import { isCall } from "../../../analysis/structure/term.ts";
import { type Area, type CellAddress, cornerOf } from "../../../formula/address.ts";
import { heightOf, sizeOf, WHOLE_SHEET } from "../../../formula/rect.ts";
import type { ChangeSet } from "../../change-set.ts";
import { type Input, inputsOf, isRate, preparedLists } from "../../evidence/inputs.ts";
import { movedInputs } from "../../evidence/moved-inputs.ts";
import { standsAlone } from "../../evidence/series.ts";
import { defineRule, type Fault } from "../../rule.ts";
import { bypassOf, isForReading } from "./bypasses.ts";
import { unreadAssumptions } from "./unread-assumptions.ts";
import { unusedSeries } from "./unused-series.ts";

const MOST_JUDGED = 100;
const DEEPEST_ECHO = 3;
const SHORTEST_DATA = 4;
const DATA_REACH = 20;
const MOST_READERS = 200;

function drivesNothing(change: ChangeSet, { first, area }: Input, evidence: string): Fault {
  return { severity: "warning", areas: [area], message: `${change.name(first)} drives nothing: ${evidence}.` };
}

/** Read by a formula that does more than show it again, or test it. */
function isUsed(change: ChangeSet, area: Area, depth = 0): boolean {
  const { scan, copy } = change;
  return scan.graph.dependents(area).some((readers) => {
    const first = cornerOf(readers);
    const isEcho = sizeOf(readers) === 1 && linkAt(scan, first) && scan.formula(first)?.term.kind === "reference";
    const passesOn = isEcho || says("helper", scan.rowLabel(first));
    if (copy.checkAt(first)?.kind === "identity" || change.sensitivities.has(first)) return false;
    return !passesOn || depth === DEEPEST_ECHO || isUsed(change, readers, depth + 1);
  });
}

function wasRead(change: ChangeSet, { first }: Input): boolean {
  const origin = change.origin(first);
  return origin !== undefined && change.earlier.graph.isReferenced(origin) && !change.scan.graph.isReferenced(first);
}

/** An assumption stands alone beside its label, or is a row of rates. Anything else may be a record. */
function isAssumption(change: ChangeSet, input: Input): boolean {
  const { scan } = change;
  const { first, area } = input;
  const neighbours = [area.left - 1, area.right + 1].map((column) => scan.cell({ ...first, column })?.value);
  const isApart = neighbours.every((value) => typeof value !== "number") && heightOf(area) === 1;
  const hasShape = sizeOf(area) === 1 || isRate(change, input);
  return isApart && hasShape && scan.rowLabel(first) !== "";
}

/** Its label, its heading or a remark beside it says that it is only there to be read. */
function isMemo({ scan }: ChangeSet, { first, area, label }: Input): boolean {
  const remarks = [area.left - 1, area.right + 1].map((column) => textOf(scan.cell({ ...first, column })) ?? "");
  return [label, scan.columnLabel(first), ...remarks].some((text) => says("note", text));
}

/** One of a long list of typed figures, none of which is read. */
function isPlainData({ scan, fills }: ChangeSet, { first }: Input): boolean {
  const list = [first];
  for (const side of [-1, 1]) {
    for (let by = 1; by <= DATA_REACH && scan.number(DOWN.step(first, side * by)) !== undefined; by++)
      list.push(DOWN.step(first, side * by));
  }
  const top = minBy(list, ({ row }) => row) ?? first;
  // Facts that are kept for reference follow the calculations, under a title of their own.
  const isAppendix =
    textOf(scan.cell({ ...top, row: top.row - 1, column: top.column - 1 })) !== undefined &&
    fills.every(({ block }) => block.sheet === top.sheet && block.bottom < top.row);
  return (
    (list.length >= SHORTEST_DATA || isAppendix) &&
    list.every((cell) => !scan.formula(cell) && !scan.graph.isReferenced(cell))
  );
}

/** As on a cover sheet, where it dates the model. */
const namesYear = ({ scan }: ChangeSet, { first, isDiscrete }: Input): boolean =>
  isDiscrete && isYear(scan.number(first) ?? 0);

/** The work wrote calculations, and none of them reads this. */
const isLeftOut = (change: ChangeSet, input: Input): boolean =>
  change.fills.length > 0 &&
  !change.scan.graph.isReferenced(input.first) &&
  !isForReading(input) &&
  !namesYear(change, input) &&
  !isPlainData(change, input);

/**
 * Assumptions that nothing uses. One that the work wrote or cut off needs a reason, if the work also wrote calculations.
 * Any other may be waiting for the next step, unless there is a sign that the work went round it.
 */
function* unusedInputs(change: ChangeSet): Generator<Fault> {
  const { inputs } = inputsOf(change);
  const { scan, written, fills } = change;
  const dead = inputs.filter((input) => isAssumption(change, input) && !isUsed(change, input.area));
  const used = dead.length > 0 ? inputs.filter((input) => input.isOwn && isUsed(change, input.area)) : [];
  // INDIRECT and OFFSET may read an input without the graph knowing.
  const canTell = !scan.graph.computedBlocks().some((block) => written.overlaps(block));
  const prepared = new AreaSet(dead.length > 0 ? preparedLists(change) : []);
  const evidenceAgainst = (input: Input, isInvolved: boolean) => {
    if (!canTell || isMemo(change, input) || (input.isOwn && fills.length === 0)) return undefined;
    // An old figure beside a key that formulas look up is a field of a record, which they need not read.
    if (!isInvolved && scan.graph.isReferenced({ ...input.first, column: input.area.left - 1 })) return undefined;
    const sign = isInvolved || prepared.has(input.first) ? bypassOf({ change, input, used, isInvolved }) : undefined;
    return sign ?? (isInvolved && isLeftOut(change, input) ? "no formula uses it" : undefined);
  };
  // A fresh list of assumptions is expected to be unused, and so is a sheet of plain data. A changed input is not.
  const isNotable = ({ first }: Input) =>
    (fills.length > 0 || typeof change.earlierCell(first)?.value === "number") &&
    scan.graph.readers({ sheet: first.sheet, ...WHOLE_SHEET }).length > 0;
  if (canTell) yield* unusedSeries(change);
  const unused: Input[] = [];
  for (const [index, input] of dead.entries()) {
    const isInvolved = input.isOwn || wasRead(change, input);
    const evidence = index < MOST_JUDGED ? evidenceAgainst(input, isInvolved) : undefined;
    if (evidence) yield drivesNothing(change, input, evidence);
    else if (isInvolved && isNotable(input) && !scan.graph.isReferenced(input.first)) unused.push(input);
  }
  if (unused.length > 0)
    yield {
      severity: "note",
      areas: unused.map(({ area }) => area),
      message: `No formula uses ${change.names(unused)}.`,
    };
}

/** Plain arithmetic on figures that are all there, so that no branch, limit or zero can be holding it still. */
function isUngated({ scan }: ChangeSet, cell: CellAddress): boolean {
  const formula = scan.formula(cell);
  if (!formula?.calls.every((call) => isCall(call, "*", "/", "^"))) return false;
  const isPresent = (area: Area) => sizeOf(area) === 1 && scan.number(cornerOf(area));
  return formula.parts.every(({ kind }) => kind !== "opaque") && scan.areasReadBy(cell).every(isPresent);
}

/**
 * Inputs that formulas read, and that yet move nothing.
 *
 *     Debt     300
 *     Equity   =B5+0*B1       a warning: plain arithmetic cancels it out
 *     Drawn    =MIN(B1,100)   a note: a limit holds it still
 */
function* idleInputs(change: ChangeSet, idle: readonly Input[]): Generator<Fault> {
  const isPlain = (area: Area) =>
    sizeOf(area) <= MOST_READERS && cellsOf([area]).every((cell) => isUngated(change, cell));
  const held: Input[] = [];
  for (const input of idle) {
    const readers = change.scan.graph.dependents(input.area).filter((area) => !change.sensitivities.overlaps(area));
    if (input.cells.length === 1 && readers.length > 0 && readers.every(isPlain))
      yield drivesNothing(change, input, "the formulas that read it cancel it out");
    else if (standsAlone(change.scan, input.first) && !isTolerance(change.scan, input.first)) held.push(input);
  }
  const message = `Nothing moves when these move a little: ${change.names(held)}. A limit, a switch or another scenario may be why.`;
  if (held.length > 0) yield { severity: "note", areas: held.map(({ area }) => area), message };
}

/**
 * Inputs that drive nothing. Words such as "memo" or "target" lower this to a note.
 *
 *     Units     540
 *     Wastage   3%        found
 *     Revenue   =B1*20
 */
export const deadInput = defineRule({
  name: "dead-input",
  needs: "change",
  find: (_, context) => [...unusedInputs(context.change), ...idleInputs(context.change, movedInputs(context).idle)],
  audit: unreadAssumptions,
});
