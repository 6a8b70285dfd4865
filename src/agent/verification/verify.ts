import type { Concern, Verdict } from "../entries.ts";
import { runLoop } from "../loop.ts";
import { fixBrief } from "./briefs.ts";
import { runRound, type Verification } from "./round.ts";
import { problemsOf, verdictOf } from "./verdict.ts";

const MOST_ROUNDS = 3;

/** Checks, reviews and has problems fixed, until none is left, the agent changes nothing, or the rounds run out. */
export async function verify(verification: Verification): Promise<Verdict> {
  const { run, agent, turnLimit } = verification;
  const { transcript, work } = run;
  const earlier: Concern[] = [];
  for (let round = 1; ; round++) {
    const entry = transcript.add("round", { round, stage: "checking", sections: [], pictures: [], problems: [] });
    try {
      const record = await runRound(verification, entry);
      const problems = problemsOf(record);
      const writes = work.writes;
      if (problems.length > 0 && round < MOST_ROUNDS) {
        transcript.update(entry, { stage: "fixing", problems });
        transcript.add("briefing", { text: fixBrief(problems) });
        await runLoop(run, agent, turnLimit);
      }
      transcript.update(entry, { stage: "done", problems });
      if (work.writes === writes) return verdictOf(record, earlier);
      earlier.push(...problems);
    } catch (error) {
      transcript.update(entry, { stage: "interrupted" });
      throw error;
    }
  }
}
