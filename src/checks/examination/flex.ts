import { keyOf } from "../../analysis/structure/sums.ts";
import { counted } from "../../base/wording.ts";
import type { Work } from "../../base/work.ts";
import type { Scenario } from "../../calc/scenario.ts";
import { Budget } from "../../calc/what-if/copy.ts";
import { assertionsFailedBy, movedIn } from "../../calc/what-if/effect.ts";
import { areaOf, type CellAddress, cornerOf } from "../../formula/address.ts";
import { isError } from "../../workbook/value.ts";
import type { Fact } from "../examiner.ts";
import { type Break, breakFacts, breaksIn, type Flex } from "./broken-identities.ts";
import { sourcesAmong } from "./errors.ts";
import type { Identity } from "./identities.ts";
import { type Input, movesOf } from "./inputs.ts";
import { idleInputFacts, unresponsiveFacts } from "./responses.ts";
import { fact, type Report, type Subject } from "./subject.ts";

const EVALUATIONS = 250_000;
/** Errors that no value of an input excuses: the formula has a branch that cannot work. */
const LATENT = ["#REF!", "#NAME?", "#VALUE!"];
const PICKS = /LOOKUP|MATCH|INDEX|CHOOSE|OFFSET|INDIRECT|SWITCH/;

/** What moving the inputs has shown so far. */
class Observations {
  readonly responsive = new Set<string>();
  readonly idle: Input[] = [];
  readonly breaks: Break[] = [];
  /** By rule and place, so that a fault which many inputs reach is reported once. */
  readonly facts = new Map<string, Fact>();
  unpredictable = 0;

  constructor(
    private readonly subject: Subject,
    private readonly identities: readonly Identity[],
  ) {}

  flex(input: Input): void {
    let [isFelt, isKnown] = [false, true];
    for (const move of movesOf(this.subject, input)) {
      const scenario = this.subject.copy.assigned(move.assignments);
      const changes = movedIn(scenario).filter(({ written }) => !written);
      const unknown = scenario.unpredictable();
      for (const cell of [...changes, ...unknown]) if (this.subject.written.has(cell)) this.responsive.add(keyOf(cell));
      isFelt ||= changes.length > 0;
      isKnown &&= unknown.length === 0;
      const flex = { input, move, scenario };
      this.breaks.push(...breaksIn(this.subject, this.identities, flex));
      this.noteErrors(
        flex,
        changes.filter(({ before, after }) => isError(after) && !isError(before)),
      );
      this.noteAssertions(flex);
    }
    if (!isKnown) this.unpredictable++;
    else if (!isFelt && input.isOwn) this.idle.push(input);
  }

  private noteErrors({ input, move, scenario }: Flex, cells: readonly CellAddress[]): void {
    const { subject } = this;
    for (const cell of sourcesAmong(subject, cells).filter((each) => subject.written.has(each))) {
      const formula = subject.scan.formula(cell);
      const error = errorAt(scenario, cell);
      const picks = formula?.calls.some(({ name }) => PICKS.test(name));
      const key = `error ${cell.sheet} ${formula?.pattern}`;
      // A key that is moved off its list is not found, which says nothing about the model.
      if (this.facts.has(key) || (picks && (input.isDiscrete || error === "#N/A"))) continue;
      const weight = LATENT.includes(error) && !picks && !input.isDiscrete ? "judgment" : "suspicion";
      const message = `${subject.name(cell)} becomes ${error} when ${subject.name(input.first)} ${move.text}.`;
      this.facts.set(key, fact("fragile-formula", weight, [areaOf(cell)], message));
    }
  }

  private noteAssertions({ input, move }: Flex): void {
    const { copy } = this.subject;
    for (const { label } of assertionsFailedBy(copy, copy.assertionsWith(move.assignments))) {
      const message = `The saved check "${label}" holds now, and fails when ${this.subject.name(input.first)} ${move.text}.`;
      if (!this.facts.has(label)) this.facts.set(label, fact("fragile-check", "suspicion", [input.area], message));
    }
  }
}

function errorAt(scenario: Scenario, cell: CellAddress): string {
  const value = scenario.value(cell);
  return isError(value) ? value.error : "";
}

/** Moves each input on the copy, nearest to the work first, for as long as the budget lasts. */
export function flexFacts(
  subject: Subject,
  { inputs, isComplete }: { inputs: readonly Input[]; isComplete: boolean },
  identities: readonly Identity[],
  { signal, onProgress }: Work,
): Report {
  const { copy, scan } = subject;
  const hasHiddenReads = scan.graph.computedBlocks().length > 0;
  const live = inputs.filter(({ area }) => hasHiddenReads || scan.graph.readers(area).length > 0);
  const [budget, seen] = [new Budget(EVALUATIONS), new Observations(subject, identities)];
  const trials = copy.assertions.length > 0 ? 4 : 2;
  let moved = 0;
  for (const input of live) {
    signal?.throwIfAborted();
    onProgress?.(Math.max(moved / live.length, budget.used / budget.limit));
    if (!budget.spend(trials * copy.costOf([input.area]))) break;
    seen.flex(input);
    moved++;
  }
  const [used, limit] = [budget.used, budget.limit].map((count) => count.toLocaleString("en-US"));
  const next = live[moved];
  const isExhaustive = isComplete && !next && !hasHiddenReads;
  return {
    facts: [
      ...breakFacts(subject, seen.breaks),
      ...seen.facts.values(),
      ...idleInputFacts(subject, seen.idle),
      ...(isExhaustive && moved > 0 ? unresponsiveFacts(subject, seen.responsive) : []),
    ],
    checked:
      moved > 0
        ? [`${counted(moved, "input")} moved on the calculation copy, using ${used} of ${limit} cell evaluations.`]
        : [],
    notChecked: [
      ...(next
        ? [
            `${counted(live.length - moved, "input")} not moved, from ${subject.name(cornerOf(next.area))} on: the budget of ${limit} cell evaluations ran out.`,
          ]
        : []),
      ...(isComplete ? [] : ["Inputs far upstream of the work were not traced or moved."]),
      ...(seen.unpredictable > 0
        ? [`${counted(seen.unpredictable, "input")} moved cells that the copy cannot predict.`]
        : []),
    ],
  };
}
