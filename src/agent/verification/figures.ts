import { type Mismatch, mismatchesIn, withMarks } from "../../checks/claims/mismatches.ts";
import { type Concern, entriesOf } from "../entries.ts";
import type { Run } from "../run.ts";

export interface FigureCheck {
  /** With a mark after each figure that is wrong. */
  readonly marked: string;
  readonly compared: number;
  readonly wrong: readonly Concern[];
  /** Figures that could be neither confirmed nor refuted, a sentence each. */
  readonly notChecked: readonly string[];
}

const concernOf = ({ cells, figure, truth }: Mismatch): Concern => ({
  cells: [cells],
  issue: `The summary says ${figure.text}, but ${truth}.`,
  needsJudgment: true,
});

/** Holds the figures in a model's text to the workbook. In an `answer`, which reports no work, only cited ones count. */
export async function checkFigures(run: Run, text: string, _kind: "summary" | "answer"): Promise<FigureCheck> {
  const { workbook, transcript, signal } = run;
  const whatIfs = entriesOf(transcript.entries.get(), "call")
    .filter(({ hypothetical }) => hypothetical)
    .map(({ outcome }) => outcome?.text ?? "");
  const { compared, mismatches } = mismatchesIn(await workbook.read({ signal }), text, whatIfs.join("\n"));
  return { marked: withMarks(text, mismatches), compared, wrong: mismatches.map(concernOf), notChecked: [] };
}
