import { sumBy } from "es-toolkit";
import type { JobOptions } from "../../base/job.ts";
import { groupBy } from "../../base/lists.ts";
import { Budget, type Copy } from "../../calc/what-if/copy.ts";
import { sizeOf } from "../../formula/rect.ts";
import type { Edit } from "../../workbook/edit.ts";
import { proveFix } from "./proof.ts";
import type { Proof } from "./prover.ts";
import { targetsOf } from "./trial.ts";

/** Looking for a loop reads the edited sheet's formulas again, at about one evaluation for each of so many. */
const FORMULAS_PER_EVALUATION = 2;

/** Proves fixes for as long as a budget of cell evaluations lasts. One that is too dear does not stop a cheaper one. */
export class Proofs {
  private readonly budget: Budget;
  private readonly limit: string;
  private readonly overheads: ReadonlyMap<string, number>;
  /** Tracing does not see through INDIRECT and OFFSET, so each trial is charged as if it reached them all. */
  private readonly hiddenReads: number;
  private untried = 0;

  constructor(
    private readonly copy: Copy,
    evaluations: number,
    private readonly work: JobOptions,
  ) {
    this.budget = new Budget(evaluations);
    this.limit = `the budget of ${evaluations.toLocaleString("en-US")} cell evaluations`;
    this.hiddenReads = sumBy(copy.graph.computedBlocks(), sizeOf);
    const bySheet = [...groupBy(copy.graph.blocks(), ({ sheet }) => sheet)];
    this.overheads = new Map(
      bySheet.map(([sheet, blocks]) => [sheet, sumBy(blocks, sizeOf) / FORMULAS_PER_EVALUATION]),
    );
  }

  /** @param dependents how many formulas the fix is known to reach, which spares tracing one that cannot be afforded */
  of(edits: readonly Edit[] | undefined, dependents: number): Proof {
    const { copy, budget, work } = this;
    if (!edits) return { proved: false, reason: "it could not be tried on these cells" };
    work.signal?.throwIfAborted();
    work.onProgress?.(budget.used / budget.limit);
    const targets = targetsOf(edits);
    const overhead =
      this.hiddenReads +
      sumBy([...new Set(targets.map(({ sheet }) => sheet))], (sheet) => this.overheads.get(sheet) ?? 0);
    if (budget.used + overhead + dependents <= budget.limit) {
      const cost = overhead + copy.costOf(targets);
      if (budget.spend(cost)) return proveFix(copy, edits);
      // Finding out that it is too dear was work too.
      budget.spend(Math.min(cost / FORMULAS_PER_EVALUATION, budget.limit - budget.used));
    }
    this.untried++;
    return { proved: false, reason: `trying it would go past ${this.limit}` };
  }

  gaps(): string[] {
    return this.untried > 0
      ? [`Fixes that were not tried, and so are withheld, past ${this.limit}: ${this.untried}.`]
      : [];
  }
}
