import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { type Attachment, attach, MOST_ATTACHMENTS, nameClash, requireAttachable } from "../agent/attachment.ts";
import type { Caps } from "../agent/cost.ts";
import type { Chat } from "../assistant/assistant.ts";
import { Connectors } from "../assistant/connectors/connectors.ts";
import type { Reach } from "../assistant/connectors/reach.ts";
import { createAssistant, type ScriptableAssistant } from "../assistant/create.ts";
import type { AgentFile } from "../assistant/library/agent-file.ts";
import type { Settings } from "../assistant/settings.ts";
import { Records } from "../assistant/storage/records.ts";
import { memoryStorage } from "../assistant/storage/storage.ts";
import { messageOf } from "../base/wording.ts";
import { createExaminer } from "../checks/create-examiner.ts";
import { compare } from "../compare/compare.ts";
import { blankWorkbook, type LocalWorkbook, openLocalWorkbook } from "../hosts/local/local-workbook.ts";
import { type ModelChoice, modelKey, type Price, sameHost } from "../model/choice.ts";
import { PROVIDERS, providerFor } from "../model/providers.ts";
import type { ConversationFile } from "./conversation-file.ts";
import { report, UsageError } from "./terminal.ts";
import { openWith } from "./workbook-file.ts";

const LONG_WAIT_MS = 5000;

export interface ModelOptions extends Caps {
  readonly baseUrl?: string;
  readonly model?: string;
  readonly subagentModel?: string;
  readonly effort?: ModelChoice["effort"];
  readonly provider?: ModelChoice["provider"];
  readonly context?: number;
  readonly price?: Price;
  readonly subagentPrice?: Price;
}

/** From the options, then the environment. Undefined if neither names a model. */
export function chosenModels(options: ModelOptions): (Partial<Settings> & { model: ModelChoice }) | undefined {
  const { OPENAI_BASE_URL, OPENAI_API_KEY = "", CROSSFOOT_MODEL } = process.env;
  const id = options.model || CROSSFOOT_MODEL;
  if (!id) return undefined;
  const baseUrl = options.baseUrl || OPENAI_BASE_URL || PROVIDERS.openai.baseUrl;
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl))
    throw new UsageError("The base URL must be an address such as http://localhost:11434/v1.");
  const apiKey = sameHost(baseUrl, OPENAI_BASE_URL || baseUrl) ? OPENAI_API_KEY : "";
  if (apiKey !== OPENAI_API_KEY)
    report(
      "Warning: OPENAI_API_KEY belongs to the host in OPENAI_BASE_URL, so it is not sent to --base-url. To send it, change or unset OPENAI_BASE_URL.",
      "yellow",
    );
  const model = {
    provider: providerFor(baseUrl, options.provider),
    baseUrl,
    apiKey,
    model: id,
    effort: options.effort,
  };
  const inherits = !options.subagentModel || options.subagentModel === "inherit";
  const subagentModel = inherits ? undefined : { ...model, model: options.subagentModel };
  const { price, subagentPrice, context: contextTokens, spendingCap, tokenCap } = options;
  if (subagentPrice && !subagentModel) throw new UsageError("--subagent-price needs --subagent-model.");
  const stated = {
    ...(subagentModel && { [modelKey(subagentModel)]: { price: subagentPrice, contextTokens } }),
    [modelKey(model)]: { price, contextTokens },
  };
  return { model, subagentModel, stated, spendingCap, tokenCap };
}

export function requireModels(options: ModelOptions): NonNullable<ReturnType<typeof chosenModels>> {
  const models = chosenModels(options);
  if (!models) throw new UsageError("No model is named. Give --model ID, or set CROSSFOOT_MODEL.");
  return models;
}

async function readFolder(folder: string): Promise<AgentFile[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => /\.md$/i.test(name)).sort();
  const files = names.map((name) =>
    readFile(join(folder, name), "utf8").then(
      (text) => [{ name, text }],
      (error) => {
        report(`Warning: ${name} was skipped: ${messageOf(error)}`, "yellow");
        return [];
      },
    ),
  );
  return (await Promise.all(files)).flat();
}

/** The current folder's agents, then the home folder's. Those of other tools are written for code, so they are never read. */
async function readAgentFolders(): Promise<AgentFile[]> {
  const folders = new Set([process.cwd(), homedir()].map((root) => resolve(root, ".crossfoot", "agents")));
  return (await Promise.all([...folders].map(readFolder))).flat();
}

const start: Reach["start"] = async (...given) => (await import("./connectors/program.ts")).startProgram(...given);

interface Opening {
  readonly conversation?: ConversationFile;
  /** What a blank workbook is called. */
  readonly name?: string;
}

/** The assistant on a file or a blank workbook, with the user's agent files. Nothing is stored but `conversation`. */
export async function openAssistantOn(
  path: string | undefined,
  { conversation, name }: Opening = {},
): Promise<{ assistant: ScriptableAssistant; workbook: LocalWorkbook }> {
  // Left to itself, V8 lets garbage pile up to three times what is in use, which on a large table is gigabytes.
  setFlagsFromString("--heap-growing-percent=30");
  const { workbook, file } =
    path === undefined
      ? { workbook: await blankWorkbook(name) }
      : await openWith(path, async (bytes, own) => ({
          workbook: await openLocalWorkbook(bytes, own),
          file: { path, bytes },
        }));
  const hasChanged = await conversation?.takeUp({ snapshot: await workbook.read(), file });
  const assistant = await createAssistant({
    workbook,
    storage: conversation?.storage ?? memoryStorage(),
    identity: conversation?.identity,
    examiner: createExaminer(),
    compare: async (...given) => compare(...given),
    // In memory of their own, so that a conversation's file neither holds a token nor can add a server.
    openConnectors: () => Connectors.open(new Records(memoryStorage()), { start }),
    agentFiles: await readAgentFolders(),
  });
  if (hasChanged)
    assistant.remark(
      "changed the workbook or gave you another version of it, so read cells again before you rely on them",
    );
  const agentWarnings = assistant.agents.list
    .get()
    .flatMap(({ name, state, warnings }) => warnings.map((text) => (state === "skipped" ? text : `${name}: ${text}`)));
  for (const warning of [...workbook.notes, ...agentWarnings]) report(`Warning: ${warning}`, "yellow");
  return { assistant, workbook };
}

export function reportRetries({ activity }: Chat): void {
  const seen = new WeakSet<object>();
  activity.listen(() => {
    for (const { retry } of Object.values(activity.get())) {
      if (!retry || seen.has(retry)) continue;
      seen.add(retry);
      const when = retry.waitMs > 0 ? `in ${Math.ceil(retry.waitMs / 1000)} s` : "now";
      report(`${retry.reason}. Trying again ${when}.${retry.waitMs > LONG_WAIT_MS ? " Ctrl+C stops." : ""}`, "yellow");
    }
  });
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Until `work` has saved, a signal only stops it, however often it comes: npm and a shell may each send one. */
export async function stoppingOnSignals<Result>(stop: () => void, work: () => Promise<Result>): Promise<Result> {
  for (const signal of SIGNALS) process.on(signal, stop);
  try {
    return await work();
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
    // A question that was open at the terminal would keep the process alive.
    if (process.stdin.isTTY) process.stdin.pause();
  }
}

export async function readAttachments(paths: readonly string[] = []): Promise<Attachment[]> {
  if (paths.length > MOST_ATTACHMENTS) throw new UsageError(`A request takes at most ${MOST_ATTACHMENTS} attachments.`);
  const attachments: Attachment[] = [];
  for (const path of paths) {
    const attachment = await openWith(path, (bytes, name) => attach({ name, bytes }), requireAttachable);
    const clash = nameClash(attachment, attachments);
    if (clash) throw new UsageError(clash);
    attachments.push(attachment);
  }
  return attachments;
}
