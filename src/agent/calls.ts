import { raceSignal } from "race-signal";
import type { JsonObject } from "../base/json.ts";
import { splitWhere } from "../base/lists.ts";
import { messageOf } from "../base/wording.ts";
import type { ToolCall } from "../model/model.ts";
import { previewTargets, readAfter } from "../workbook/commit.ts";
import type { Edit } from "../workbook/edit.ts";
import { Locked } from "../workbook/errors.ts";
import { Transaction } from "../workbook/transaction.ts";
import { validate } from "../workbook/validate.ts";
import type { WorkbookReader } from "../workbook/workbook.ts";
import { type Prepared, prepare } from "./arguments.ts";
import { attachmentsIn, type CallEntry, entriesOf } from "./entries.ts";
import { outcomeOf, READ_ONLY } from "./gate/read-back.ts";
import { INTERRUPTED_CALL } from "./messages.ts";
import type { Caller, Run } from "./run.ts";
import { sendOut } from "./sending.ts";
import type { Outcome, Proposal, ReadTool, ToolContext } from "./tool.ts";
import { compareWith } from "./versions.ts";

export interface PendingCall {
  readonly entry: CallEntry;
  readonly prepared: Prepared;
}

export interface SettledCall extends PendingCall {
  readonly outcome: Outcome;
}

const traitsOf = (tool: ReadTool, input: unknown): Pick<CallEntry, "lasting" | "hypothetical"> => ({
  lasting: tool.lasting,
  hypothetical: tool.isHypothetical?.(input) || undefined,
});

export function enterCalls(run: Run, caller: Caller, reply: string, calls: readonly ToolCall[]): PendingCall[] {
  return calls.map((call) => {
    const prepared = prepare(caller.tools, call);
    const label = "tool" in prepared ? prepared.tool.label(prepared.input) : call.name;
    const traits = "tool" in prepared && prepared.tool.kind === "read" && traitsOf(prepared.tool, prepared.input);
    return {
      prepared,
      entry: run.transcript.add("call", { reply, call, label, ...traits }, caller.thread),
    };
  });
}

const proposes = (call: PendingCall | undefined): boolean =>
  !!call && "tool" in call.prepared && call.prepared.tool.kind === "propose";

export const endedRun = ({ prepared, outcome }: SettledCall): boolean =>
  outcome.status === "done" && "tool" in prepared && prepared.tool.kind === "control" && prepared.tool.endsRun === true;

/** Consecutive writes share a card. Every other call stands alone. */
const batchesOf = (calls: readonly PendingCall[]): PendingCall[][] =>
  splitWhere(calls, (before, next) => !proposes(before) || !proposes(next));

export const writes = ({ prepared }: PendingCall): boolean =>
  "tool" in prepared &&
  (prepared.tool.kind === "propose" || (prepared.tool.kind === "control" && !!prepared.tool.writes));

/** A write may rest on what came before it, as one into a new row does on the row's insertion. */
export const SKIPPED_WRITE: Outcome = {
  status: "stopped",
  text: "Not run, because an earlier call failed or was refused. Put that right, then send this again if it still applies.",
};

const wentWrong = ({ status }: Outcome): boolean => status === "failed" || status === "refused";

function whyNotRun(
  { signal }: Run,
  call: PendingCall | undefined,
  settled: readonly SettledCall[],
): Outcome | undefined {
  if (signal.aborted) return { status: "stopped", text: "Not run: the run was stopped.", interrupted: true };
  if (settled.some(endedRun)) return { status: "stopped", text: "Not run: your turn had ended." };
  return call && writes(call) && settled.some(({ outcome }) => wentWrong(outcome)) ? SKIPPED_WRITE : undefined;
}

/** Runs the calls in order. Whatever happens, each gets its outcome, and this is where it is recorded. */
export async function settleCalls(
  run: Run,
  caller: Caller,
  calls: readonly PendingCall[],
  skipped?: string,
  earlier: readonly SettledCall[] = [],
): Promise<SettledCall[]> {
  const settled: SettledCall[] = [];
  for (const batch of batchesOf(calls)) {
    const excuse: Outcome | undefined = skipped
      ? { status: "stopped", text: skipped }
      : whyNotRun(run, batch[0], [...earlier, ...settled]);
    const outcomes = excuse ? batch.map(() => excuse) : await perform(run, caller, batch);
    for (const [index, call] of batch.entries()) {
      const outcome = outcomes[index] ?? { status: "stopped", text: INTERRUPTED_CALL };
      run.transcript.update(call.entry, { outcome });
      settled.push({ ...call, outcome });
    }
  }
  return settled;
}

/** Does those of a reply's calls that an interruption left undone. A write is not replayed on a workbook that has changed. */
export async function resumeCalls(run: Run, caller: Caller, entries: readonly CallEntry[]): Promise<SettledCall[]> {
  const calls = entries.map((entry) => ({ entry, prepared: prepare(caller.tools, entry.call) }));
  const isDue = (call: PendingCall) => call.entry.outcome?.interrupted && !(run.news && writes(call));
  const earlier = calls.flatMap((call) =>
    call.entry.outcome && !isDue(call) ? { ...call, outcome: call.entry.outcome } : [],
  );
  const due = calls.filter(isDue);
  for (const { entry } of due) run.transcript.update(entry, { outcome: undefined });
  return [...earlier, ...(await settleCalls(run, caller, due, undefined, earlier))];
}

const LOCKS_STAY =
  "Only the user can lift a lock, so do not work around it. Send the rest without this, and tell them.";

function failure(error: unknown, { signal, transcript }: Run): Outcome {
  if (error instanceof Locked) {
    // The user should not have to rely on the model to hear why. A card, if it got as far as one, says so already.
    const card = entriesOf(transcript.entries.get(), "card").at(-1);
    if (card?.detail !== error.message) transcript.add("notice", { tone: "warning", text: error.message });
    return { status: "refused", text: `Refused: ${error.message} ${LOCKS_STAY}` };
  }
  if (signal.aborted && error === signal.reason)
    return { status: "stopped", text: "Stopped before it finished. It changed nothing.", interrupted: true };
  return { status: "failed", text: `Error: ${messageOf(error)}` };
}

function contextOf(run: Run): ToolContext {
  const { workbook, examiner, skills, transcript, signal, contextTokens } = run;
  const compared: ToolContext["compareWith"] = async (earlier, request) =>
    (await compareWith(run, earlier, request, { signal })).comparison;
  const attachments = attachmentsIn(transcript.entries.get());
  return { workbook, examiner, skills: skills.get(), attachments, compareWith: compared, signal, contextTokens };
}

function perform(run: Run, caller: Caller, batch: readonly PendingCall[]): Promise<Outcome[]> {
  if (proposes(batch[0])) return proposeTogether(run, caller, batch);
  return Promise.all(batch.map((call) => performOne(run, caller, call).catch((error) => failure(error, run))));
}

async function performOne(run: Run, caller: Caller, { entry, prepared }: PendingCall): Promise<Outcome> {
  if ("problem" in prepared) return { status: "failed", text: `Error: ${prepared.problem}` };
  const { tool, input } = prepared;
  if (tool.kind === "read")
    return { status: "done", ...(await raceSignal(tool.read(input, contextOf(run)), run.signal)) };
  if (caller.closed) return { status: "refused", text: caller.closed };
  if (tool.kind === "external") return sendOut(run, tool, input as JsonObject, entry.id);
  if (tool.kind !== "control" || !caller.controlsFor)
    return { status: "failed", text: `Error: only the main agent can call ${tool.name}.` };
  return tool.control(input, caller.controlsFor(entry.id));
}

/** The workbook as it will be, so that a call can write to a sheet that the call before it creates. */
function afterEdits(workbook: WorkbookReader, edits: readonly Edit[]): WorkbookReader {
  return { ...workbook, read: (options) => readAfter(workbook, edits, options) };
}

async function proposeOne(
  run: Run,
  { prepared }: PendingCall,
  earlier: readonly Edit[],
  isAlone: boolean,
): Promise<Proposal> {
  if (!("tool" in prepared) || prepared.tool.kind !== "propose") return { edits: [] };
  const workbook = afterEdits(run.workbook, earlier);
  const proposal = await raceSignal(
    prepared.tool.propose(prepared.input, {
      ...contextOf(run),
      workbook,
      card: { workbook: run.workbook, edits: earlier },
    }),
    run.signal,
  );
  // Checked here as well as in the gate, so that one bad call does not take the others with it.
  if (!isAlone) validate(new Transaction(await previewTargets(workbook, proposal.edits, run.signal), proposal.edits));
  return proposal;
}

async function proposeTogether(run: Run, caller: Caller, batch: readonly PendingCall[]): Promise<Outcome[]> {
  const refusal = run.mode.get() === "plan" ? READ_ONLY : caller.closed;
  if (refusal) return batch.map(() => ({ status: "refused", text: refusal }));
  const attempts: ((Proposal & { label: string }) | Outcome)[] = [];
  const accepted = () => attempts.filter((attempt) => "edits" in attempt);
  const allEdits = () => accepted().flatMap(({ edits }) => edits);
  for (const call of batch) {
    if (attempts.some((attempt) => "status" in attempt)) {
      attempts.push(whyNotRun(run, undefined, []) ?? SKIPPED_WRITE);
      continue;
    }
    const labelled = (proposal: Proposal) => ({ ...proposal, label: call.entry.label });
    attempts.push(
      await proposeOne(run, call, allEdits(), batch.length === 1).then(labelled, (error) => failure(error, run)),
    );
  }
  try {
    const notes = accepted().flatMap((proposal) => proposal.notes ?? []);
    const result = await run.gate.propose({ edits: allEdits(), notes }, run, {
      name: caller.name,
      calls: batch.slice(0, accepted().length).map(({ entry }) => entry.id),
    });
    return attempts.map((attempt): Outcome => {
      if (!("edits" in attempt)) return attempt;
      const { edits, output } = attempt;
      if (output !== undefined && edits.length === 0) return { status: "done", text: output };
      const isLast = attempt === accepted().findLast((other) => other.edits.length > 0);
      const outcome = outcomeOf(result, { ...attempt, notes: attempt.notes ?? [], isLast });
      return output ? { ...outcome, text: `${output}\n${outcome.text}` } : outcome;
    });
  } catch (error) {
    const outcome = failure(error, run);
    return attempts.map((attempt) => ("edits" in attempt ? outcome : attempt));
  }
}
