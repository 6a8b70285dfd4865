import { existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import { difference, once } from "es-toolkit";
import { raceSignal } from "race-signal";
import { contextUseOf, costOf, describeContextUse, describeCost } from "../agent/cost.ts";
import { type Entry, entriesOf, MAIN_THREAD, type VerdictKind } from "../agent/entries.ts";
import type { Chat } from "../assistant/assistant.ts";
import { BLANK_NAME } from "../hosts/local/local-workbook.ts";
import { type ApprovePolicy, answerCards, prompt as askUser } from "./approver.ts";
import { addConnectors, type ConnectorOptions } from "./connectors/add-connectors.ts";
import { offerToContinue } from "./continuing.ts";
import { ConversationFile } from "./conversation-file.ts";
import { progressOf, resultOf } from "./describe-entry.ts";
import { Destination, NOT_SAVED } from "./destination.ts";
import { costFields, eventOf } from "./events.ts";
import { type LockOptions, lockAsAsked } from "./locking.ts";
import {
  type ModelOptions,
  openAssistantOn,
  readAttachments,
  reportRetries,
  requireModels,
  stoppingOnSignals,
} from "./open-assistant.ts";
import { hasTerminal, print, report, UsageError } from "./terminal.ts";

export interface RunOptions extends ConnectorOptions, ModelOptions, LockOptions {
  readonly plan?: boolean;
  readonly approve: ApprovePolicy;
  readonly attach?: readonly string[];
  readonly out?: string;
  readonly conversation?: string;
  readonly json?: boolean;
  readonly maxTurns?: number;
}

/** Writes an entry's line whenever it has a new one. Those of earlier calls have been written already. */
function follow(
  chat: Chat,
  lineOf: (entry: Entry, all: readonly Entry[]) => string | undefined,
  write: (line: string) => void,
): void {
  const earlier = chat.entries.get();
  const seen = new WeakSet<Entry>(earlier);
  const lines = new Map(earlier.map((entry) => [entry.id, lineOf(entry, earlier)]));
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

/** What this call added to the conversation, and any earlier plan that it had reviewed. */
function since(earlier: readonly Entry[], all: readonly Entry[]): Entry[] {
  const known = new Set(earlier.map(({ id }) => id));
  const added = all.filter(({ id }) => !known.has(id));
  const parents = entriesOf(added, "subagent").map(({ parent }) => parent);
  return [...entriesOf(all, "plan").filter(({ id }) => known.has(id) && parents.includes(id)), ...added];
}

/** A blank start is never guessed from a missing file, since a slip of the name would be paid for as a run. */
function requireStart(file: string | undefined, prompt: string, out: string | undefined): void {
  if (prompt.trim() === "") throw new UsageError("The prompt is empty. Say what to do.");
  if (file !== undefined && !existsSync(file))
    throw new UsageError(
      `Cannot read ${file}: there is no such file. Check the path, or start from a blank workbook with: crossfoot run PROMPT --out ${file}`,
    );
  if (file !== undefined) return;
  if (existsSync(prompt) || /^\S+\.(xl\w+|[ct]sv)$/i.test(prompt))
    throw new UsageError(`The prompt is missing. Say what to do with ${prompt}, after its name.`);
  if (out && statSync(out, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(
      `${out} exists, and a blank workbook would replace it. To work on it, name it before the prompt too.`,
    );
}

export async function run(file: string | undefined, prompt: string, options: RunOptions): Promise<number> {
  requireStart(file, prompt, options.out);
  const models = requireModels(options);
  const destination = await Destination.check(file ?? BLANK_NAME, options.out);
  const conversation =
    options.conversation === undefined
      ? undefined
      : await ConversationFile.open(options.conversation, [file, options.out]);
  const attachments = await readAttachments(options.attach);
  const { assistant, workbook } = await openAssistantOn(file, {
    conversation,
    name: options.out && basename(options.out),
  });
  const hasChanged = await lockAsAsked(assistant, options);
  const { chat, setup } = assistant;
  const settings = setup.settings.get();
  await setup.save({
    ...settings,
    ...models,
    turnLimit: options.maxTurns ?? settings.turnLimit,
  });
  const earlier = chat.entries.get();
  chat.setMode(options.plan ? "plan" : "work");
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
    await addConnectors(assistant, options, left.signal);
    if (left.signal.aborted) return assistant.close().then(() => 1);
    if (chat.send({ text: prompt, attachments }) === "findings") {
      await assistant.close();
      throw new UsageError("/audit needs a task here. For the findings alone, use: crossfoot audit FILE");
    }
    await chat.idle();
    const overtaken = options.approve === "ask" && hasTerminal() ? await offerToContinue(assistant, ask) : [];
    await assistant.close();

    const entries = difference(since(earlier, chat.entries.get()), overtaken);
    const verdict = entriesOf(entries, "summary").at(-1)?.verdict.kind ?? null;
    const endedWell = exitStatus(entries, verdict) === 0;
    const isChanged = workbook.hasUnsavedChanges && (await hasChanged());
    const bytes = once(() => workbook.save());
    const { saved, original, failed } =
      options.out || isChanged ? await destination.save(bytes, { isDoubtful: isChanged && !endedWell }) : NOT_SAVED;
    const isKept = await conversation?.save(
      saved === null ? undefined : { snapshot: await workbook.read(), file: { path: saved, bytes: await bytes() } },
      process.env.OPENAI_API_KEY ?? "",
    );
    const status = endedWell && !failed && isKept !== false ? 0 : 1;
    if (conversation && entriesOf(entries, "plan").at(-1)?.status === "open")
      report(
        'With the same --conversation, the prompt "/review-plan" has the plan reviewed, and "/promote" builds it.',
      );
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
