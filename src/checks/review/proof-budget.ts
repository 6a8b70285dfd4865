import type { JobOptions } from "../../base/job.ts";
import { type Copy, OVERHEAD } from "../../calc/what-if/copy.ts";
import type { Edit } from "../../workbook/edit.ts";
import { proveFix } from "./proof.ts";
import type { Proof } from "./prover.ts";

/**
 * Proves fixes for as long as a budget of cell evaluations lasts. Each is charged what it took, so the last may overrun.
 * One that is known to be too dear does not stop a cheaper one.
 */
export class Proofs {
  private readonly limit: string;
  private used = 0;
  private untried = 0;

  constructor(
    private readonly copy: Copy,
    private readonly evaluations: number,
    private readonly work: JobOptions,
  ) {
    this.limit = `the budget of ${evaluations.toLocaleString("en-US")} cell evaluations`;
  }

  /** @param dependents how many formulas the fix is known to reach */
  of(edits: readonly Edit[] | undefined, dependents: number): Proof {
    if (!edits) return { proved: false, reason: "it could not be tried on these cells" };
    this.work.signal?.throwIfAborted();
    this.work.onProgress?.(Math.min(this.used / this.evaluations, 1));
    if (this.used + OVERHEAD + dependents > this.evaluations) {
      this.untried++;
      return { proved: false, reason: `trying it would go past ${this.limit}` };
    }
    this.used += OVERHEAD;
    return proveFix(this.copy, edits, (evaluations) => {
      this.used += evaluations;
    });
  }

  gaps(): string[] {
    return this.untried > 0
      ? [`Fixes that were not tried, and so are withheld, past ${this.limit}: ${this.untried}.`]
      : [];
  }
}
