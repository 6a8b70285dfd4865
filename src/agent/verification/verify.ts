import { askOnce } from "../ask-once.ts";
import { entriesOf, type RoundEntry } from "../entries.ts";
import { runLoop } from "../loop.ts";
import type { Run } from "../run.ts";
import { fixBrief } from "./briefs.ts";
import { fingerprintNow } from "./check.ts";
import { settle } from "./points.ts";
import { type Round, runRound, type Verification } from "./round.ts";
import { redrafted, type Summary, summaryOf } from "./summary.ts";
import { unverified, verdictOf } from "./verdict.ts";
import { isEmpty, netChangeOf } from "./work.ts";

const MOST_ROUNDS = 3;
/** Rounds that are made again because the user changed the workbook under them. */
const MOST_REPEATS = 2;

const roundsOf = ({ id, transcript }: Run): RoundEntry[] =>
  entriesOf(transcript.entries.get(), "round").filter(({ run }) => run === id);

/** The summary, or why another round is needed. */
async function conclude(
  { run, agent, turnLimit }: Verification,
  entry: RoundEntry,
  round: Round,
  earlier: readonly RoundEntry[],
): Promise<Summary | "fixed" | "outdated"> {
  const { transcript, work } = run;
  const isOutdated = async () => (await fingerprintNow(run)) !== round.state.fingerprint;
  if (await isOutdated()) return "outdated";
  const { problems } = settle(round);
  const verdict = verdictOf(round, earlier);
  if (round.draft && (problems.length === 0 || round.failure))
    return { ...summaryOf(verdict, round.draft, round.state), failure: round.failure };
  transcript.update(entry, { problems });
  if (problems.length > 0 && earlier.filter((other) => other.problems.length > 0).length + 1 < MOST_ROUNDS) {
    const writes = work.writes;
    transcript.update(entry, { stage: "fixing" });
    await askOnce(run, agent, { key: `${entry.id} fix`, text: fixBrief(problems) }, turnLimit);
    if (work.writes > writes) return "fixed";
  }
  const text = await redrafted(run, agent, `${entry.id} summary`, verdict);
  return (await isOutdated()) ? "outdated" : { ...summaryOf(verdict, text, round.state), failure: round.failure };
}

/** The round that was interrupted, if what was said in it still holds. The agent first finishes what it was doing. */
async function resumedRound({ run, agent, turnLimit }: Verification): Promise<RoundEntry | undefined> {
  const { transcript } = run;
  const entry = roundsOf(run).at(-1);
  if (entry?.stage !== "interrupted") return undefined;
  const thread = transcript.thread(agent.thread);
  const since = thread.slice(thread.indexOf(entry));
  const wasAsked = entriesOf(since, "briefing").some(({ key }) => key);
  if (wasAsked && entriesOf(since, "user").length === 0) await runLoop(run, agent, turnLimit);
  const wasReviewed = entriesOf(transcript.entries.get(), "subagent").some(({ parent }) => parent === entry.id);
  if (!wasReviewed || entry.fingerprint === (await fingerprintNow(run))) return entry;
  transcript.update(entry, { stage: "done", outdated: entry.problems.length === 0 || undefined });
  return undefined;
}

/** Checks, reviews and has problems fixed, until none is left, the agent changes nothing, or the rounds run out. */
export async function verify(verification: Verification): Promise<Summary> {
  const { run } = verification;
  const { transcript } = run;
  let resumed = await resumedRound(verification);
  for (let repeats = 0; repeats <= MOST_REPEATS; resumed = undefined) {
    const earlier = roundsOf(run).filter(({ id }) => id !== resumed?.id);
    const entry =
      resumed ??
      transcript.add("round", {
        round: earlier.length + 1,
        stage: "checking",
        sections: [],
        pictures: [],
        problems: [],
      });
    try {
      const end = await conclude(verification, entry, await runRound(verification, entry, earlier.at(-1)), earlier);
      const stage = typeof end !== "string" && end.failure ? "interrupted" : "done";
      transcript.update(entry, { stage, outdated: end === "outdated" || undefined });
      if (typeof end !== "string") return end;
      if (end === "outdated") repeats++;
      if (isEmpty((await netChangeOf(run)).change))
        return { text: "", verdict: unverified("The changes were undone while they were being verified.") };
    } catch (error) {
      transcript.update(entry, { stage: "interrupted" });
      throw error;
    }
  }
  return { text: "", verdict: unverified("The workbook kept changing while it was being verified.") };
}
