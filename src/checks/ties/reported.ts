import { cellsOf } from "../../analysis/structure/scan.ts";
import { tiesOf } from "../../analysis/ties/ties.ts";
import { type CellAddress, formatCell } from "../../formula/address.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { RuleFault } from "../ledger.ts";
import type { RuleName } from "../rules.ts";
import { yearsIn } from "./likeness.ts";

/**
 * These rules guess that a typed number should be a formula, be used, or be of another size. A statement's figures are as
 * they were reported: net income is in two statements, earnings per share feed nothing, and share capital is tiny.
 */
const ANSWERED: Partial<Record<RuleName, "dropped" | "noted">> = {
  "pasted-value": "dropped",
  "duplicate-input": "dropped",
  "wrong-scale": "dropped",
  "dead-input": "noted",
};

/** With fewer, the figures were picked out as inputs. */
const FEWEST_LINES = 3;

function isReported(snapshot: Snapshot, cell: CellAddress): boolean {
  const tie = tiesOf(snapshot).get(formatCell(cell));
  if (tie?.state !== "found" || tie.source.origin.page === undefined) return false;
  return tie.source.height >= FEWEST_LINES && tie.places.every(({ heading }) => yearsIn(heading).length > 0);
}

/** The fault, as far as it stands if its cells are tied to a statement. */
export function allowingForReported(snapshot: Snapshot, fault: RuleFault): RuleFault | undefined {
  const answer = ANSWERED[fault.rule.name];
  if (!answer || tiesOf(snapshot).size === 0 || fault.areas.length === 0) return fault;
  if (!cellsOf(fault.areas).every((cell) => isReported(snapshot, cell))) return fault;
  return answer === "noted" ? { ...fault, severity: "note", ifNew: "note" } : undefined;
}
