import { difference } from "es-toolkit";
import { raceSignal } from "race-signal";
import { contextUseOf, costOf, describeContextUse, describeCost } from "../agent/cost.ts";
import { type Entry, entriesOf, MAIN_THREAD, type VerdictKind } from "../agent/entries.ts";
import type { Chat } from "../assistant/assistant.ts";
import { type ApprovePolicy, answerCards, prompt as askUser } from "./approver.ts";
import { offerToContinue } from "./continuing.ts";
import { progressOf, resultOf } from "./describe-entry.ts";
import { Destination, NOT_SAVED } from "./destination.ts";
import { costFields, eventOf } from "./events.ts";
import {
  type ModelOptions,
  openAssistantOn,
  readAttachments,
  reportRetries,
  requireModels,
  stoppingOnSignals,
} from "./open-assistant.ts";
import { hasTerminal, print, report, UsageError } from "./terminal.ts";

export interface RunOptions extends ModelOptions {
  readonly plan?: boolean;
  readonly approve: ApprovePolicy;
  readonly attach?: readonly string[];
  readonly out?: string;
  readonly json?: boolean;
  readonly maxTurns?: number;
}

/** Writes an entry's line whenever it has a new one. */
function follow(
  chat: Chat,
  lineOf: (entry: Entry, all: readonly Entry[]) => string | undefined,
  write: (line: string) => void,
): void {
  const seen = new WeakSet<Entry>();
  const lines = new Map<string, string>();
  chat.entries.listen(() => {
    const all = chat.entries.get();
    for (const entry of all.filter((other) => !seen.has(other))) {
      seen.add(entry);
      const line = lineOf(entry, all);
      if (line === undefined || line === lines.get(entry.id)) continue;
      lines.set(entry.id, line);
      write(line);
    }
  });
}

function progressLine(entry: Entry): string | undefined {
  if (entry.kind === "notice") return entry.tone === "info" && !entry.resume ? undefined : entry.text;
  const line = progressOf(entry);
  return line && (entry.thread === MAIN_THREAD ? line : `  ${line}`);
}

function exitStatus(entries: readonly Entry[], verdict: VerdictKind | null): number {
  const failed = entriesOf(entries, "notice").some(({ tone, resume }) => tone === "error" || resume !== undefined);
  return failed || verdict === "problems-remain" || verdict === "not-verified" ? 1 : 0;
}

export async function run(file: string, prompt: string, options: RunOptions): Promise<number> {
  if (prompt.trim() === "") throw new UsageError("The prompt is empty. Say what to do.");
  const models = requireModels(options);
  const destination = await Destination.check(file, options.out);
  const attachments = await readAttachments(options.attach);
  const { assistant, workbook } = await openAssistantOn(file);
  const { chat, setup } = assistant;
  const settings = setup.settings.get();
  await setup.save({
    ...settings,
    ...models,
    turnLimit: options.maxTurns ?? settings.turnLimit,
  });
  if (options.plan) chat.setMode("plan");
  answerCards(chat, options.approve);
  follow(chat, progressLine, report);
  reportRetries(chat);
  if (options.json) follow(chat, (entry, all) => JSON.stringify(eventOf(entry, all)), print);

  const left = new AbortController();
  function stop(): void {
    left.abort();
    chat.stop();
  }
  const ask = async (question: string) =>
    left.signal.aborted ? undefined : raceSignal(askUser({ stop }, question), left.signal).catch(() => undefined);

  return stoppingOnSignals(stop, async () => {
    if (chat.send({ text: prompt, attachments }) === "findings")
      throw new UsageError("/audit needs a task here. For the findings alone, use: crossfoot audit FILE");
    await chat.idle();
    const overtaken = options.approve === "ask" && hasTerminal() ? await offerToContinue(assistant, ask) : [];
    await assistant.close();

    const entries = difference(chat.entries.get(), overtaken);
    const verdict = entriesOf(entries, "summary").at(-1)?.verdict.kind ?? null;
    const endedWell = exitStatus(entries, verdict) === 0;
    const isChanged = workbook.hasUnsavedChanges;
    const { saved, original, failed } =
      options.out || isChanged
        ? await destination.save(() => workbook.save(), { isDoubtful: isChanged && !endedWell })
        : NOT_SAVED;
    const status = endedWell && !failed ? 0 : 1;
    const use = contextUseOf(entries);
    const context = use ? { used: use.used, size: use.size ?? null } : null;
    if (options.json)
      print(JSON.stringify({ type: "end", status, verdict, cost: costFields(entries), context, saved, original }));
    else for (const text of entries.flatMap((entry) => resultOf(entry, entries) || [])) print(text);
    if (use) report(`Context: ${describeContextUse(use)}.`);
    report(`Cost: ${describeCost(costOf(entries))}.`);
    return status;
  });
}
