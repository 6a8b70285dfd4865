import { type Attachment, attach, MOST_ATTACHMENTS } from "../agent/attachment.ts";
import { createAssistant, type ScriptableAssistant } from "../assistant/create.ts";
import { memoryStorage } from "../assistant/storage/storage.ts";
import { createExaminer } from "../checks/create-examiner.ts";
import { type LocalWorkbook, openLocalWorkbook } from "../hosts/local/local-workbook.ts";
import type { ModelChoice } from "../model/choice.ts";
import { providerFor } from "../model/providers.ts";
import { readAgentFolders } from "./agent-folders.ts";
import { report, UsageError } from "./terminal.ts";
import { openWith } from "./workbook-file.ts";

const OPENAI = "https://api.openai.com/v1";

export interface ModelOptions {
  readonly baseUrl?: string;
  readonly model?: string;
  readonly subagentModel?: string;
  readonly effort?: ModelChoice["effort"];
}

/** From the options, then the environment. Undefined if neither names a model. */
export function chosenModels(options: ModelOptions): { model: ModelChoice; subagentModel?: ModelChoice } | undefined {
  const { OPENAI_BASE_URL, OPENAI_API_KEY = "", CROSSFOOT_MODEL } = process.env;
  const id = options.model || CROSSFOOT_MODEL;
  if (!id) return undefined;
  const baseUrl = options.baseUrl || OPENAI_BASE_URL || OPENAI;
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl))
    throw new UsageError("The base URL must be an address such as http://localhost:11434/v1.");
  const model = { provider: providerFor(baseUrl), baseUrl, apiKey: OPENAI_API_KEY, model: id, effort: options.effort };
  const inherits = !options.subagentModel || options.subagentModel === "inherit";
  return { model, subagentModel: inherits ? undefined : { ...model, model: options.subagentModel } };
}

export function requireModels(options: ModelOptions): NonNullable<ReturnType<typeof chosenModels>> {
  const models = chosenModels(options);
  if (!models) throw new UsageError("No model is named. Give --model ID, or set CROSSFOOT_MODEL.");
  return models;
}

/** The assistant on a file, with the user's agent files, and nothing stored. */
export async function openAssistantOn(
  file: string,
): Promise<{ assistant: ScriptableAssistant; workbook: LocalWorkbook }> {
  const workbook = await openWith(file, openLocalWorkbook);
  const assistant = await createAssistant({
    workbook,
    storage: memoryStorage(),
    examiner: createExaminer(),
    agentFiles: await readAgentFolders(),
  });
  const agentWarnings = assistant.agents.list
    .get()
    .flatMap(({ name, state, warnings }) => warnings.map((text) => (state === "skipped" ? text : `${name}: ${text}`)));
  for (const warning of [...workbook.notes, ...agentWarnings]) report(`Warning: ${warning}`, "yellow");
  return { assistant, workbook };
}

export async function readAttachments(paths: readonly string[] = []): Promise<Attachment[]> {
  if (paths.length > MOST_ATTACHMENTS) throw new UsageError(`A request takes at most ${MOST_ATTACHMENTS} attachments.`);
  return Promise.all(paths.map((path) => openWith(path, (bytes, name) => attach({ name, bytes }))));
}
