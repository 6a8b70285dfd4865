import { z } from "zod";
import { digest } from "../../base/hash.ts";
import type { ReviewFinding } from "../../checks/review/prover.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import { cellsIn } from "../../workbook/cells.ts";
import { targetOf } from "../../workbook/edit.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { contentOf, typedText } from "../storage/likeness.ts";
import type { ReviewReport } from "./report.ts";

/** The workbook that was reviewed, as far as is needed to tell later what still holds. */
export interface Reviewed {
  /** The run, whose conversation the review is deleted with. */
  readonly run: string;
  readonly content?: string;
  /** By finding. */
  readonly targets: Readonly<Record<string, string>>;
}

export interface StoredReview extends Reviewed {
  readonly report: ReviewReport;
}

const outline = z.object({
  run: z.string(),
  targets: z.record(z.string(), z.string()),
  report: z.object({ findings: z.array(z.unknown()), dismissed: z.array(z.unknown()), sections: z.array(z.unknown()) }),
});
export const reviewSchema = z.custom<StoredReview>((review) => outline.safeParse(review).success);

/** What a fix would replace, with the labels of its rows, so that a blank that has moved does not pass for itself. */
function targetText(snapshot: Snapshot, { edits = [] }: ReviewFinding): string {
  const texts = edits.map(targetOf).flatMap((area) => {
    const sheet = area && findSheet(snapshot, area.sheet);
    if (!area || !sheet) return [];
    return [...cellsIn(sheet, { ...WHOLE_SHEET, top: area.top, bottom: area.bottom })]
      .filter(({ column, cell }) => {
        const isLabel = typeof cell.value === "string" && cell.formula === undefined;
        return isLabel || (column >= area.left && column <= area.right && typedText(cell) !== typedText(undefined));
      })
      .map(({ row, column, cell }) => `${row} ${column} ${typedText(cell)}`);
  });
  return digest(texts);
}

export const reviewed = (run: string, snapshot: Snapshot, { findings, dismissed }: ReviewReport): Reviewed => ({
  run,
  content: contentOf(snapshot),
  targets: Object.fromEntries(
    [...findings, ...dismissed].map((finding) => [finding.id, targetText(snapshot, finding)]),
  ),
});

/** A stored review on the workbook as it is now. A finding whose cells have changed keeps its words, and loses its fix. */
export function reopened({ report, content, targets }: StoredReview, now: Snapshot) {
  const check = (finding: ReviewFinding): ReviewFinding =>
    targets[finding.id] === targetText(now, finding) ? finding : { ...finding, edits: undefined };
  const outdated = content !== contentOf(now);
  const findings = report.findings.map(check);
  const joint = outdated ? undefined : report.joint;
  return { report: { ...report, findings, dismissed: report.dismissed.map(check), joint }, outdated };
}
