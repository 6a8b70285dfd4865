import { entriesOf, type ReplyEntry, type SubagentEntry } from "./entries.ts";
import { Halt } from "./halt.ts";
import { causeOf, isStop, noticeOf } from "./interruption.ts";
import { runLoop } from "./loop.ts";
import type { Run } from "./run.ts";
import { checkFigures } from "./verification/figures.ts";
import { checkOneCell } from "./verification/one-cell.ts";
import type { Verification } from "./verification/round.ts";
import type { Summary } from "./verification/summary.ts";
import { unverified } from "./verification/verdict.ts";
import { verify } from "./verification/verify.ts";
import { isEmpty, isTrivial, netChangeOf } from "./verification/work.ts";

type Closing = ReplyEntry | SubagentEntry;

/** The working part of a run. It returns the entry with the closing text, if there is one. */
export type Job = (verification: Verification) => Promise<Closing | undefined>;

const textOf = (closing: Closing | undefined): string =>
  (closing?.kind === "reply" ? closing.text : closing?.report) ?? "";

async function release(run: Run, closing: Closing | undefined, kind: "summary" | "answer"): Promise<void> {
  if (!closing) return;
  const { marked } = await checkFigures(run, textOf(closing), kind);
  if (closing.kind === "reply") run.transcript.update(closing, { withheld: false, text: marked });
  else run.transcript.update(closing, { withheld: false, report: marked });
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

async function extentOf(run: Run): Promise<"nothing" | "one cell" | "more"> {
  if (run.work.writes === 0) return "nothing";
  const { now, change } = await netChangeOf(run);
  return isEmpty(change) ? "nothing" : isTrivial(now, change) ? "one cell" : "more";
}

/** How long an interrupted run waits for the workbook, which answers nothing while a cell is being edited. */
const LAST_LOOK_MS = 1_000;

const summariesOf = ({ id, transcript }: Run) =>
  entriesOf(transcript.entries.get(), "summary").filter(({ run, superseded }) => run === id && !superseded);

async function recordInterruption(run: Run, error: unknown): Promise<void> {
  const extent = await extentOf({ ...run, signal: AbortSignal.timeout(LAST_LOOK_MS) }).catch(() => "more");
  const cause = causeOf(error, run.signal);
  const ending = isStop(cause) ? "was stopped" : cause instanceof Halt ? "paused" : "failed";
  if (extent === "more" && summariesOf(run).length === 0)
    run.transcript.add("summary", {
      text: "",
      verdict: unverified(`The run ${ending} before its changes were verified.`),
    });
  run.transcript.add("notice", noticeOf(error, run.signal));
}

/** What a batch run applied that a person would have been asked about. */
function withCautions({ id, transcript }: Run, { text, verdict }: Summary): Summary {
  const cautions = entriesOf(transcript.entries.get(), "card")
    .filter(({ run, approval }) => run === id && approval?.by === "approve-all")
    .flatMap((card) => card.cautions ?? [])
    .map((issue) => ({ cells: [], issue: `Applied with nobody to ask. ${issue}`, needsJudgment: true }));
  return { text, verdict: { ...verdict, noted: [...cautions, ...(verdict.noted ?? [])] } };
}

async function close(verification: Verification, closing: Closing | undefined): Promise<void> {
  const { run, skipped } = verification;
  const extent = await extentOf(run);
  const switchedOff = { text: textOf(closing), verdict: unverified("Verification was switched off.") };
  if (extent === "nothing" || (skipped && extent === "one cell")) return release(run, closing, "answer");
  const result = skipped
    ? switchedOff
    : await (extent === "more" ? verify(verification) : checkOneCell(run, textOf(closing)));
  if (typeof result !== "string") {
    run.transcript.add("summary", withCautions(run, result));
    if ("failure" in result && result.failure) throw result.failure;
    return;
  }
  await release(run, closing, "summary");
  run.transcript.add("notice", { tone: "info", text: result });
}

/**
 * Does a job, and then whatever it takes before the user may see a summary. This is the only place where a run
 * ends, so no job can get round verification. False if it was interrupted and can be resumed.
 */
export async function completeRun(run: Run, prepare: () => Promise<Verification>, job: Job): Promise<boolean> {
  for (const earlier of summariesOf(run)) run.transcript.update(earlier, { superseded: true });
  try {
    const verification = await prepare();
    await close(verification, await job(verification));
    return true;
  } catch (error) {
    await recordInterruption(run, error);
    return false;
  }
}
