import { readTargets } from "../workbook/commit.ts";
import type { ReplyEntry, SubagentEntry, Verdict } from "./entries.ts";
import { Halt } from "./halt.ts";
import { noticeOf } from "./interruption.ts";
import { runLoop } from "./loop.ts";
import type { Run } from "./run.ts";
import type { Verification } from "./verification/round.ts";
import { markFalseFigures, summarise } from "./verification/summary.ts";
import { unverified } from "./verification/verdict.ts";
import { verify } from "./verification/verify.ts";
import { isTrivial } from "./verification/work.ts";

type Closing = ReplyEntry | SubagentEntry;

/** The working part of a run. It returns the entry with the closing text, if there is one. */
export type Job = (verification: Verification) => Promise<Closing | undefined>;

const textOf = (closing: Closing | undefined): string =>
  (closing?.kind === "reply" ? closing.text : closing?.report) ?? "";

async function release(run: Run, closing: Closing): Promise<void> {
  const text = await markFalseFigures(run, textOf(closing));
  if (closing.kind === "reply") run.transcript.update(closing, { withheld: false, text });
  else run.transcript.update(closing, { withheld: false, report: text });
}

export const answerRequest: Job = async ({ run, agent, turnLimit }) => {
  const end = await runLoop(run, agent, turnLimit);
  if (end.kind === "out-of-turns") throw new Halt(`The run reached its limit of ${turnLimit} turns.`);
  if (end.kind !== "answered") return undefined;
  // After a change, the cards and the summary speak for a model that has nothing to add.
  if (end.reply.text.trim() === "" && run.work.writes === 0)
    throw new Error("The model gave an empty reply. Retry, or choose another model.");
  return end.reply;
};

async function needsVerifying({ workbook, work }: Run, signal: AbortSignal): Promise<boolean> {
  if (work.writes === 0) return false;
  const now = await readTargets(workbook, work.inverse, signal);
  return !isTrivial(now, work.netChange(now));
}

/** How long an interrupted run waits for the workbook, which answers nothing while a cell is being edited. */
const LAST_LOOK_MS = 1_000;

async function recordInterruption(run: Run, error: unknown, verdict: Verdict | undefined): Promise<void> {
  const notice = noticeOf(error, run.signal);
  const changed = await needsVerifying(run, AbortSignal.timeout(LAST_LOOK_MS)).catch(() => true);
  const ending = run.signal.aborted ? "was stopped" : error instanceof Halt ? "paused" : "failed";
  if (changed)
    run.transcript.add("summary", {
      text: "",
      verdict: verdict ?? unverified(`The run ${ending} before its changes were verified.`),
    });
  run.transcript.add("notice", notice);
}

/**
 * Does a job, and then whatever it takes before the user may see a summary. This is the only place where a run
 * ends, so no job can get round verification. False if it was interrupted and can be resumed.
 */
export async function completeRun(run: Run, prepare: () => Promise<Verification>, job: Job): Promise<boolean> {
  let verdict: Verdict | undefined;
  try {
    const verification = await prepare();
    const closing = await job(verification);
    if (!(await needsVerifying(run, run.signal))) {
      if (closing?.withheld) await release(run, closing);
    } else if (verification.skipped) {
      run.transcript.add("summary", {
        text: textOf(closing),
        verdict: unverified("Verification was switched off."),
      });
    } else {
      verdict = await verify(verification);
      run.transcript.add("summary", await summarise(run, verification.agent, verdict));
    }
    return true;
  } catch (error) {
    await recordInterruption(run, error, verdict);
    return false;
  }
}
