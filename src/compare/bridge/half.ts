import { clamp, partition } from "es-toolkit";
import { AreaSet } from "../../analysis/structure/scan.ts";
import type { JobOptions } from "../../base/job.ts";
import { type Copy, predictionOf } from "../../calc/what-if/copy.ts";
import type { Prediction } from "../../calc/what-if/questions.ts";
import type { CellAddress } from "../../formula/address.ts";
import { fixedSpans, valueAt } from "../../workbook/cells.ts";
import { type Edit, targetOf } from "../../workbook/edit.ts";
import type { Group } from "./groups.ts";
import { type Point, walk } from "./walk.ts";

/** In formulas evaluated. Where it runs out, neighbouring changes share a step. */
const BUDGET = 400_000;
/** Each cell of a data table calculates the model again. */
const TABLE_CELLS = 10;
const TRIALS = { least: 4, most: 400 };

export interface Walked {
  /** In the order in which they were applied. */
  readonly groups: readonly Group[];
  readonly points: readonly Point[];
}

const editsOf = (groups: readonly Group[]): Edit[] => groups.flatMap(({ edits }) => edits);
const isAnyUnknown = (values: readonly Prediction[]): boolean => values.some((value) => "reason" in value);

/** The half of a bridge that is calculated on one version's copy. */
export class Half {
  /** Data tables cost too much to solve at every trial, unless an output reads one. */
  private readonly solvesTables: boolean;

  /** @param cells the outputs in this version, which may lack some */
  constructor(
    private readonly copy: Copy,
    private readonly cells: readonly (CellAddress | undefined)[],
    private readonly signal?: AbortSignal,
  ) {
    const tables = copy.snapshot.sheets.flatMap((sheet) =>
      fixedSpans(sheet).flatMap(({ rect, what }) => (what === "a data table" ? { sheet: sheet.name, ...rect } : [])),
    );
    const reached = new AreaSet([...tables, ...copy.graph.downstream(tables)]);
    this.solvesTables = cells.some((cell) => cell && reached.has(cell));
  }

  /** Onwards from the old version. `first` goes with the first group. */
  making(groups: readonly Group[], first: readonly Edit[]): Walked {
    const valuesAt = (at: number) => this.valuesWith(at === 0 ? [] : [...first, ...editsOf(groups.slice(0, at))]);
    return this.walked(groups, this.trialsFor(groups), valuesAt);
  }

  /** Up to the new version, by taking back the groups that are yet to come. */
  undoing(given: readonly Group[], onProgress?: JobOptions["onProgress"]): Walked {
    const start = this.valuesWith(editsOf(given));
    const trials = this.trialsFor(given);
    // Nothing can be measured beyond a change that cannot be calculated, so those are taken back last.
    const blocking = isAnyUnknown(start) ? this.blockingAmong(given, Math.floor(trials / 2)) : new Set();
    const groups = partition(given, (group) => blocking.has(group)).flat();
    const valuesAt = (at: number) => (at === 0 ? start : this.valuesWith(editsOf(groups.slice(at))));
    return this.walked(groups, trials, valuesAt, onProgress);
  }

  private blockingAmong(groups: readonly Group[], trials: number): Set<Group> {
    const [suspects, blocking] = [[groups], new Set<Group>()];
    let left = trials;
    for (const some of suspects) {
      if (some.length === 1 || left < 2) {
        for (const group of some) blocking.add(group);
        continue;
      }
      left -= 2;
      const halves = [some.slice(0, some.length >> 1), some.slice(some.length >> 1)];
      suspects.push(...halves.filter((half) => isAnyUnknown(this.valuesWith(editsOf(half)))));
    }
    return blocking;
  }

  private walked(
    groups: readonly Group[],
    trials: number,
    valuesAt: (at: number) => readonly Prediction[],
    onProgress?: JobOptions["onProgress"],
  ): Walked {
    const paths = groups.map(({ stage, area }) => [stage, area?.sheet ?? ""]);
    return { groups, points: walk({ paths, trials, valuesAt }, onProgress) };
  }

  private trialsFor(groups: readonly Group[]): number {
    const cost = this.copy.costOf(editsOf(groups).flatMap((edit) => targetOf(edit) ?? []));
    return clamp(Math.floor(BUDGET / cost / (this.solvesTables ? TABLE_CELLS : 1)), TRIALS.least, TRIALS.most);
  }

  private valuesWith(edits: readonly Edit[]): Prediction[] {
    this.signal?.throwIfAborted();
    const scenario = edits.length > 0 ? this.copy[this.solvesTables ? "previewed" : "edited"](edits) : undefined;
    return this.cells.map((cell) => {
      if (!cell) return { value: null };
      return scenario ? predictionOf(scenario, cell) : { value: valueAt(this.copy.snapshot, cell) };
    });
  }
}
