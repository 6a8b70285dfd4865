import { sourcesAmong } from "../../analysis/structure/scan.ts";
import { keyOf } from "../../analysis/structure/sums.ts";
import { counted, someOf } from "../../base/wording.ts";
import type { UnpredictableCell } from "../../calc/scenario.ts";
import { Budget } from "../../calc/what-if/copy.ts";
import { assertionsFailedBy, movedIn } from "../../calc/what-if/effect.ts";
import { validationAt } from "../../calc/what-if/validation.ts";
import { type CellAddress, coalesceCells, formatArea } from "../../formula/address.ts";
import { isError } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import type { ChangeContext } from "../rule.ts";
import { type Break, breaksIn, type Trial } from "./broken-identities.ts";
import { type Identity, identitiesOf } from "./identities.ts";
import { type Input, inputsOf, type Move, movesOf } from "./inputs.ts";

const EVALUATIONS = 250_000;

type Cause = Pick<Trial, "input" | "move">;

/** What moving the inputs has shown. Several rules read this. */
export class MovedInputs {
  /** The written cells that some input moved, by `keyOf`. */
  readonly responsive = new Set<string>();
  /** The change's own inputs that formulas read, and that moved nothing. */
  readonly idle: Input[] = [];
  readonly breaks: Break[] = [];
  /** Written cells where an error starts. */
  readonly errors: (Cause & { readonly cell: CellAddress; readonly error: string })[] = [];
  readonly failedAssertions: (Cause & { readonly label: string })[] = [];
  /** Every input was moved, so a cell that stood still responds to none. */
  readonly isExhaustive: boolean;
  private unpredictable = 0;
  private readonly unknown = new Map<string, UnpredictableCell>();

  /** Moves each input on the copy, nearest to the change first, for as long as the budget lasts. */
  constructor({ change, log, signal }: ChangeContext) {
    const { copy, scan } = change;
    const { inputs, isComplete } = inputsOf(change);
    const identities = identitiesOf(scan).filter((identity) => identity.some(({ cell }) => change.affected.has(cell)));
    const hasHiddenReads = scan.graph.computedBlocks().length > 0;
    const live = inputs.filter(({ area }) => hasHiddenReads || scan.graph.readers(area).length > 0);
    const budget = new Budget(EVALUATIONS);
    const trials = copy.assertions.length > 0 ? 4 : 2;
    const confined: Input[] = [];
    let moved = 0;
    for (const input of live) {
      signal?.throwIfAborted();
      const validating = validationAt(copy.snapshot, input.first) ? 2 : 0;
      if (!budget.spend((trials + validating) * copy.costOf([input.area]))) break;
      const moves = movesOf(change, input);
      if (moves.length === 0) {
        confined.push(input);
        continue;
      }
      this.move(change, identities, input, moves);
      moved++;
    }
    const [used, limit] = [budget.used, budget.limit].map((count) => count.toLocaleString("en-US"));
    const reached = moved + confined.length;
    const next = live[reached];
    this.isExhaustive = moved > 0 && isComplete && moved === live.length && !hasHiddenReads;
    if (moved > 0)
      log.checked.push(
        `${counted(moved, "input")} moved on the calculation copy, using ${used} of ${limit} cell evaluations.`,
      );
    if (next)
      log.notChecked.push(
        `${counted(live.length - reached, "input")} not moved, from ${change.name(next.first)} on: the budget of ${limit} cell evaluations ran out.`,
      );
    if (!isComplete) log.notChecked.push("Inputs far upstream of the work were not traced or moved.");
    if (confined.length > 0)
      log.notChecked.push(
        `Not moved, since validation allows no nearby value: ${someOf(confined.map(({ first }) => change.name(first)))}.`,
      );
    const unknown = [...this.unknown.values()];
    if (unknown[0])
      log.notChecked.push(
        `${counted(this.unpredictable, "input")} moved cells that the copy cannot predict: ${someOf(coalesceCells(unknown).map(formatArea))} (${unknown[0].reason}).`,
      );
  }

  private move(change: ChangeSet, identities: readonly Identity[], input: Input, moves: readonly Move[]): void {
    const { copy, scan, written, sensitivities } = change;
    let [isFelt, isKnown] = [false, true];
    for (const move of moves) {
      const scenario = copy.assigned(move.assignments);
      const cells = movedIn(scenario).filter((cell) => !cell.written);
      const unknown = scenario.unpredictable();
      for (const cell of [...cells, ...unknown]) if (written.has(cell)) this.responsive.add(keyOf(cell));
      // A snapshot's caption and a data table answer to an input whether or not the model does.
      isFelt ||= cells.some((cell) => !sensitivities.has(cell));
      for (const cell of unknown.filter((each) => !sensitivities.has(each))) {
        isKnown = false;
        this.unknown.set(keyOf(cell), cell);
      }
      this.breaks.push(...breaksIn(change, identities, { input, move, scenario }));
      const errors = cells.flatMap((cell) =>
        isError(cell.after) && !isError(cell.before) ? { ...cell, ...cell.after } : [],
      );
      for (const cell of sourcesAmong(scan.graph, errors))
        if (written.has(cell)) this.errors.push({ input, move, cell, error: cell.error });
      for (const { label } of assertionsFailedBy(copy, copy.assertionsWith(move.assignments)))
        this.failedAssertions.push({ input, move, label });
    }
    if (!isKnown) this.unpredictable++;
    else if (!isFelt && input.isOwn) this.idle.push(input);
  }
}

const known = new WeakMap<ChangeSet, MovedInputs>();

export function movedInputs(context: ChangeContext): MovedInputs {
  const moved = known.get(context.change) ?? new MovedInputs(context);
  known.set(context.change, moved);
  return moved;
}
