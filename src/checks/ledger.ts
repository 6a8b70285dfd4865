import { AreaSet, cellsOf } from "../analysis/structure/scan.ts";
import { keyOf } from "../analysis/structure/sums.ts";
import { type CellAddress, coalesceCells } from "../formula/address.ts";
import { type Severity, worstFirst } from "./finding.ts";
import type { Fault, Rule } from "./rule.ts";
import type { RuleName } from "./rules.ts";

export interface RuleFault extends Fault {
  readonly rule: Rule<RuleName>;
}

type Claim = Omit<RuleFault, "severity" | "message"> & { severity: Severity; message: string };

/** Collects faults so that each cell is reported once, by the first rule that explains it. */
export class Ledger {
  private readonly claims: Claim[] = [];
  private readonly owners = new Map<string, Claim>();

  isReported = (cell: CellAddress): boolean => this.owners.has(keyOf(cell));

  add(fault: RuleFault): void {
    if (fault.severity === "note" || fault.sharesCells || fault.areas.length === 0) {
      this.claims.push(fault);
      return;
    }
    const cells = cellsOf(fault.areas);
    const causes = new Set(cells.flatMap((cell) => this.owners.get(keyOf(cell)) ?? []));
    for (const cause of causes) {
      // A warning becomes an error once it is seen to do damage.
      if (fault.severity !== "error" || cause.severity === "error") continue;
      cause.severity = "error";
      cause.message += ` ${fault.message}`;
    }
    const free = cells.filter((cell) => !this.isReported(cell));
    if (free.length === 0) return;
    const claim = { ...fault, areas: causes.size > 0 ? coalesceCells(free) : fault.areas };
    this.claims.push(claim);
    for (const cell of free) this.owners.set(keyOf(cell), claim);
  }

  /** Worst first. A note on cells that have an error or a warning is nearly always the same fault again, and is left out. */
  faults(): RuleFault[] {
    const claimed = new AreaSet([...new Set(this.owners.values())].flatMap(({ areas }) => areas));
    return this.claims
      .flatMap((fault) => {
        if (fault.severity !== "note" || fault.sharesCells || fault.areas.length === 0) return [fault];
        const areas = fault.areas.filter((area) => !claimed.overlaps(area));
        return areas.length > 0 ? [{ ...fault, areas }] : [];
      })
      .sort(worstFirst);
  }
}
