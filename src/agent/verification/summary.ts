import type { SummaryEntry, Verdict } from "../entries.ts";
import { runLoop } from "../loop.ts";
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

/** The agent writes the text. It can change neither the workbook nor the verdict. */
export async function summarise(
  run: Run,
  agent: Agent,
  verdict: Verdict,
): Promise<Pick<SummaryEntry, "text" | "verdict">> {
  return { text: await askForText(run, agent, summaryBrief(verdict)), verdict };
}
