import { CLAUSE_BREAK, reads } from "../../analysis/lexicon/figure-words.ts";
import { cellsOf } from "../../analysis/structure/scan.ts";
import { areaOf, areasOverlap, type CellAddress } from "../../formula/address.ts";
import { closeValue } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import { sentencesIn } from "../claims/claims.ts";
import { figuresIn } from "../claims/figures.ts";
import type { RuleFault } from "../ledger.ts";
import { gives, Wording } from "./request.ts";

const TYPED_OVER = ["pasted-value", "lost-formula", "typed-number"];

/** The clause names the cell, and either gives its figure or asks for the result that it had. */
function covers(change: ChangeSet, clause: string, cell: CellAddress): boolean {
  const { scan, request } = change;
  const [value, wording] = [scan.typedNumber(cell), new Wording(clause)];
  if (value === undefined) return false;
  const isNamed =
    [scan.rowLabel(cell), scan.columnLabel(cell)].some((label) => wording.names(label)) ||
    request?.cited.some((area) => areasOverlap(area, areaOf(cell))) === true;
  const was = change.earlierCell(cell)?.value;
  const isKept = typeof was === "number" && closeValue(was, value);
  return isNamed && (isKept || figuresIn(clause).some((figure) => gives(figure, value)));
}

/** Numbers in place of formulas, where the request says to fix those very cells. A target to reach is not that. */
export function isAskedOverride(change: ChangeSet, { rule, areas }: RuleFault): boolean {
  if (!change.request || !TYPED_OVER.includes(rule.name)) return false;
  const clauses = sentencesIn(change.request.asked.words)
    .filter((sentence) => !reads("forbidding", sentence.split(/\bso\b/i)[0] ?? ""))
    .flatMap((sentence) => sentence.replace(/(?<=\d),(?=\d{3})/g, "").split(CLAUSE_BREAK))
    .filter((clause) => reads("overriding", clause ?? ""));
  return clauses.length > 0 && cellsOf(areas).every((cell) => clauses.some((clause) => covers(change, clause, cell)));
}
