import { withAnd } from "../../base/wording.ts";
import type { Sources } from "../../checks/claims/evidence.ts";
import { type Mismatch, mismatchesIn, withMarks } from "../../checks/claims/mismatches.ts";
import { openTable } from "../attachment.ts";
import { attachmentsIn, type Concern, entriesOf } from "../entries.ts";
import type { Run } from "../run.ts";

export interface FigureCheck {
  readonly text: string;
  /** With a mark after each figure that is wrong. */
  readonly marked: string;
  readonly compared: number;
  readonly wrong: readonly Concern[];
  /** Figures that could be neither confirmed nor refuted, a sentence each. */
  readonly notChecked: readonly string[];
}

const concernOf = ({ cells, figure, truth }: Mismatch): Concern => ({
  cells,
  issue: `The summary says ${figure.text}, but ${truth}.`,
  needsJudgment: true,
});

async function sourcesOf({ workbook, transcript, work, signal }: Run): Promise<Sources> {
  const entries = transcript.entries.get();
  const messages = entriesOf(entries, "user");
  const answers = entriesOf(entries, "question").map(({ answer }) => answer ?? "");
  const attached = attachmentsIn(entries);
  const tables = await Promise.all(attached.flatMap((file) => (file.kind === "table" ? openTable(file) : [])));
  const tried = entriesOf(entries, "call").filter(({ hypothetical }) => hypothetical);
  return {
    now: await workbook.read({ signal }),
    before: work.before,
    messages: [...messages.map(({ text }) => text), ...answers].join("\n"),
    attachments: tables.map(({ snapshot }) => snapshot),
    whatIfs: tried.map(({ outcome }) => outcome?.text ?? "").join("\n"),
    hasPictures: attached.some(({ kind }) => kind === "image"),
  };
}

/** Holds the figures in a model's text to the workbook. In an `answer`, which reports no work, only cited ones count. */
export async function checkFigures(run: Run, text: string, kind: "summary" | "answer"): Promise<FigureCheck> {
  const scope = kind === "summary" ? "all" : "cited";
  const { compared, mismatches, unknown } = mismatchesIn(await sourcesOf(run), text, scope);
  const untraced = withAnd([...new Set(unknown.map((figure) => figure.text))]);
  return {
    text,
    marked: withMarks(text, mismatches),
    compared,
    wrong: mismatches.map(concernOf),
    notChecked: untraced ? [`In the summary, ${untraced} could not be traced to the workbook.`] : [],
  };
}
