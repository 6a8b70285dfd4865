import { counted } from "../../base/wording.ts";
import { type Mismatch, mismatchesIn, withMarks } from "../../checks/claims/mismatches.ts";
import { entriesOf, type SummaryEntry, type Verdict } from "../entries.ts";
import { runLoop } from "../loop.ts";
import { bulleted } from "../review.ts";
import type { Agent, Run } from "../run.ts";
import { summaryBrief } from "./briefs.ts";

const TURNS_TO_SUMMARISE = 3;
const CLOSED =
  "Not applied: verification is over, and a change now would go unchecked. Write the summary, and say what you would still do.";

async function askForText(run: Run, agent: Agent, briefing: string): Promise<string> {
  run.transcript.add("briefing", { text: briefing });
  const end = await runLoop(run, { ...agent, closed: CLOSED }, TURNS_TO_SUMMARISE);
  return end.kind === "answered" ? end.reply.text : "";
}

async function compareFigures({ workbook, transcript, signal }: Run, text: string) {
  const whatIfs = entriesOf(transcript.entries.get(), "call")
    .filter(({ hypothetical }) => hypothetical)
    .map(({ outcome }) => outcome?.text ?? "");
  return mismatchesIn(await workbook.read({ signal }), text, whatIfs.join("\n"));
}

/** The text with a mark after each figure that is not what its cell holds. */
export async function markFalseFigures(run: Run, text: string): Promise<string> {
  return withMarks(text, (await compareFigures(run, text)).mismatches);
}

const describe = ({ figure, truth }: Mismatch): string => `The summary says ${figure.text}, but ${truth}.`;

function correctionBrief(mismatches: readonly Mismatch[]): string {
  return [
    ...bulleted(
      "[Crossfoot] Verification is over, but these figures do not match their cells:",
      mismatches.map(describe),
    ),
    "Write the whole summary again, with each figure as its cell holds it. Cite no cell for a figure from another case.",
  ].join("\n\n");
}

function withFigures(verdict: Verdict, compared: number, mismatches: readonly Mismatch[]): Verdict {
  const doubts = mismatches.map((mismatch) => ({
    cells: [mismatch.cells],
    issue: describe(mismatch),
    needsJudgment: true,
  }));
  return {
    ...verdict,
    kind: verdict.kind === "verified" && doubts.length > 0 ? "needs-judgment" : verdict.kind,
    judgments: [...verdict.judgments, ...doubts],
    checked: [
      ...verdict.checked,
      ...(compared > 0 ? [`${counted(compared, "figure")} in the summary, against the cells cited.`] : []),
    ],
  };
}

/** The agent writes the text, and may correct it once. It can change neither the workbook nor the verdict for the better. */
export async function summarise(
  run: Run,
  agent: Agent,
  verdict: Verdict,
): Promise<Pick<SummaryEntry, "text" | "verdict">> {
  const draft = await askForText(run, agent, summaryBrief(verdict));
  const first = await compareFigures(run, draft);
  const text =
    first.mismatches.length > 0 ? (await askForText(run, agent, correctionBrief(first.mismatches))) || draft : draft;
  const { compared, mismatches } = text === draft ? first : await compareFigures(run, text);
  return { text: withMarks(text, mismatches), verdict: withFigures(verdict, compared, mismatches) };
}
