import { partition } from "es-toolkit";
import summaryPrompt from "../../../playbooks/verification/summary.md?raw";
import { counted } from "../../base/wording.ts";
import { falseStatementsIn } from "../../checks/claims/statements.ts";
import { untoldIn } from "../../checks/claims/untold.ts";
import { askOnce } from "../ask-once.ts";
import type { SummaryEntry, Verdict } from "../entries.ts";
import { bulleted } from "../review.ts";
import type { Agent, Run } from "../run.ts";
import { outcomeBrief } from "./briefs.ts";
import type { Checked } from "./check.ts";
import { checkFigures, type FigureCheck } from "./figures.ts";
import { touchedBy } from "./sections.ts";

export interface Summary extends Pick<SummaryEntry, "text" | "verdict"> {
  /** Why the Reviewer gave no report, if a retry could help. */
  readonly failure?: unknown;
}

const TURNS_TO_SUMMARISE = 3;
const CLOSED = "Not applied: a change now would go unchecked. Write the summary, and say what you would still do.";

async function askForText(run: Run, agent: Agent, key: string, parts: readonly string[]): Promise<string> {
  const briefing = { key, text: parts.join("\n\n") };
  return (await askOnce(run, { ...agent, closed: CLOSED }, briefing, TURNS_TO_SUMMARISE)).text;
}

/** The agent may correct its figures once. It cannot change the workbook here. */
export async function corrected(run: Run, agent: Agent, key: string, draft: string): Promise<FigureCheck> {
  const first = await checkFigures(run, draft, "summary");
  if (first.wrong.length === 0) return first;
  const text = await askForText(run, agent, `${key} figures`, [
    ...bulleted(
      "[Crossfoot] These figures in your summary do not match the workbook:",
      first.wrong.map(({ issue }) => issue),
    ),
    "Write the whole summary again, with each figure as its cell holds it.",
  ]);
  return text ? checkFigures(run, text, "summary") : first;
}

/** For when the review has left the draft out of date. */
export async function redrafted(run: Run, agent: Agent, key: string, verdict: Verdict): Promise<FigureCheck> {
  return corrected(run, agent, key, await askForText(run, agent, key, [outcomeBrief(verdict), summaryPrompt.trim()]));
}

/** A text can make its verdict worse, and never better. */
export function summaryOf(
  verdict: Verdict,
  { text, marked, compared, wrong, notChecked }: FigureCheck,
  { examination, now, change }: Checked,
): Summary {
  const checked = compared > 0 ? [`${counted(compared, "figure")} in the summary, against the workbook.`] : [];
  const owed = new Set(untoldIn(text, examination.findings, now).map(({ message }) => message));
  const [untold, noted] = partition(verdict.noted ?? [], ({ issue }) => owed.has(issue));
  const judgments = [
    ...verdict.judgments,
    ...wrong,
    ...falseStatementsIn(text, now, touchedBy(now, change)).map((statement) => ({ ...statement, needsJudgment: true })),
    ...untold.map((point) => ({ ...point, issue: `${point.issue} The summary does not say so.` })),
  ];
  return {
    text: marked,
    verdict: {
      ...verdict,
      kind: verdict.kind === "verified" && judgments.length > 0 ? "needs-judgment" : verdict.kind,
      judgments,
      noted,
      checked: [...verdict.checked, ...checked],
      notChecked: [...verdict.notChecked, ...notChecked],
    },
  };
}
