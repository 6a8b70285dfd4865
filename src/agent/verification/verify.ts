import { entriesOf, type RoundEntry } from "../entries.ts";
import { runLoop } from "../loop.ts";
import { fixBrief } from "./briefs.ts";
import { isOutdated } from "./check.ts";
import { settle } from "./points.ts";
import { type Round, runRound, type Verification } from "./round.ts";
import { redrafted, type Summary, summaryOf } from "./summary.ts";
import { unverified, verdictOf } from "./verdict.ts";
import { isEmpty, netChangeOf } from "./work.ts";

const MOST_ROUNDS = 3;
/** Rounds that are made again because the user changed the workbook under them. */
const MOST_REPEATS = 2;

/** The summary, or why another round is needed. */
async function conclude(
  { run, agent, turnLimit }: Verification,
  entry: RoundEntry,
  round: Round,
  earlier: readonly Round[],
  mayFix: boolean,
): Promise<Summary | "fixed" | "outdated"> {
  const { transcript, work } = run;
  if (await isOutdated(run, round.state)) return "outdated";
  const { problems } = settle(round);
  const verdict = verdictOf(round, earlier);
  if (problems.length === 0 && round.draft) return summaryOf(verdict, round.draft);
  transcript.update(entry, { problems });
  if (problems.length > 0 && mayFix) {
    const writes = work.writes;
    transcript.update(entry, { stage: "fixing" });
    transcript.add("briefing", { text: fixBrief(problems) });
    await runLoop(run, agent, turnLimit);
    if (work.writes > writes) return "fixed";
  }
  const text = await redrafted(run, agent, verdict);
  return (await isOutdated(run, round.state)) ? "outdated" : summaryOf(verdict, text);
}

/** Checks, reviews and has problems fixed, until none is left, the agent changes nothing, or the rounds run out. */
export async function verify(verification: Verification): Promise<Summary> {
  const { run } = verification;
  const { transcript } = run;
  const earlier: Round[] = [];
  const endings = { fixed: 0, outdated: 0 };
  while (endings.outdated <= MOST_REPEATS) {
    const number = entriesOf(transcript.entries.get(), "round").filter((entry) => entry.run === run.id).length + 1;
    const entry = transcript.add("round", {
      round: number,
      stage: "checking",
      sections: [],
      pictures: [],
      problems: [],
    });
    try {
      const round = await runRound(verification, entry, earlier.at(-1));
      const end = await conclude(verification, entry, round, earlier, endings.fixed + 1 < MOST_ROUNDS);
      transcript.update(entry, { stage: "done", outdated: end === "outdated" || undefined });
      if (typeof end !== "string") return end;
      endings[end]++;
      earlier.push(round);
      if (end === "outdated" && isEmpty((await netChangeOf(run)).change))
        return { text: "", verdict: unverified("The changes were undone while they were being verified.") };
    } catch (error) {
      transcript.update(entry, { stage: "interrupted" });
      throw error;
    }
  }
  return { text: "", verdict: unverified("The workbook kept changing while it was being verified.") };
}
