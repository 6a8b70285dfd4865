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
 * Nor has a total the wrong sign in it, if it comes to the printed one.
 */
const ANSWERED: readonly RuleName[] = ["pasted-value", "duplicate-input", "wrong-scale", "dead-input", "flipped-sign"];

/** From a PDF, under a period. A term of a loan is an input like any other. */
function isReported(snapshot: Snapshot, cell: CellAddress): boolean {
  const tie = tiesOf(snapshot).get(formatCell(cell));
  if (tie?.state !== "found" || tie.source.origin.page === undefined) return false;
  return tie.places.every(({ heading }) => yearsIn(heading).length > 0);
}

/** The fault is a guess that the cells' ties to a statement answer. */
export const isAnsweredByTies = (snapshot: Snapshot, { rule, areas }: RuleFault): boolean =>
  ANSWERED.includes(rule.name) &&
  tiesOf(snapshot).size > 0 &&
  areas.length > 0 &&
  cellsOf(areas).every((cell) => isReported(snapshot, cell));
