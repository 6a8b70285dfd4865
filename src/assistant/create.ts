import { atom } from "nanostores";
import { type Attachment, attach } from "../agent/attachment.ts";
import type { Mode } from "../agent/entries.ts";
import { Gate } from "../agent/gate/gate.ts";
import { Journal } from "../agent/gate/journal.ts";
import type { Outcome } from "../agent/tool.ts";
import { Transcript } from "../agent/transcript.ts";
import type { Examiner } from "../checks/examiner.ts";
import type { ModelChoice } from "../model/choice.ts";
import type { ToolCall } from "../model/model.ts";
import { isBookkeeping } from "../workbook/anchors.ts";
import { readerOf } from "../workbook/reader-of.ts";
import type { Workbook } from "../workbook/workbook.ts";
import type { Assistant } from "./assistant.ts";
import { createChanges } from "./changes.ts";
import { createChat } from "./chat/chat.ts";
import { Runner } from "./chat/runner.ts";
import { SavedConversations } from "./conversations.ts";
import type { Connect } from "./engine/models.ts";
import { FindingsView } from "./findings.ts";
import type { AgentFile } from "./library/agent-file.ts";
import { AgentLibrary } from "./library/agents.ts";
import { skillLibrary } from "./library/skills.ts";
import { Parts } from "./parts.ts";
import { openSetup } from "./setup.ts";
import { Archive } from "./storage/archive.ts";
import { Records } from "./storage/records.ts";
import type { Storage } from "./storage/storage.ts";

export interface Ingredients {
  readonly workbook: Workbook;
  readonly storage: Storage;
  readonly examiner: Examiner;
  readonly includedModel?: ModelChoice;
  readonly agentFiles?: readonly AgentFile[];
  /** For measuring what verification is worth. Changes are then marked not verified. */
  readonly skipsVerification?: boolean;
  readonly connect?: Connect;
}

export interface ScriptableAssistant extends Assistant {
  /** Makes one call as the main agent would, with no model and no verification. */
  callTool(call: Omit<ToolCall, "id">, attachments?: readonly Attachment[]): Promise<Outcome>;
}

export async function createAssistant(ingredients: Ingredients): Promise<ScriptableAssistant> {
  const { examiner, includedModel, agentFiles = [], connect, skipsVerification } = ingredients;
  const workbook = readerOf(ingredients.workbook);
  const snapshot = await workbook.read();
  const records = new Records(ingredients.storage);
  const archive = new Archive(records, workbook, snapshot.name);
  const transcript = new Transcript();
  const mode = atom<Mode>("work");
  const journal = new Journal(ingredients.workbook, (changes) => archive.saveJournal(changes));
  const gate = new Gate({ workbook: ingredients.workbook, journal, transcript, examiner, mode });
  const parts = new Parts(workbook, gate);
  parts.show(snapshot);

  const skills = skillLibrary(records);
  const [setup, agents] = await Promise.all([
    openSetup(records, includedModel),
    AgentLibrary.open(records, parts, agentFiles),
  ]);
  const runner = new Runner(
    { workbook, examiner, gate, transcript, mode, skills: skills.list },
    { journal, setup, agents, skills, connect, skipsVerification },
  );
  const conversations = new SavedConversations(archive, runner, () => archive.saveJournal(journal.changes.get()));
  const changes = createChanges(gate, journal.changes, runner.surroundings);
  const chat = createChat(runner, { agents, changes, conversations });
  const findings = new FindingsView(runner, chat, parts);

  journal.lastWritten.listen(() => {
    const written = journal.lastWritten.get();
    if (written) parts.show(written.after);
    if (written?.edits.some((edit) => !isBookkeeping(edit))) findings.outdate();
  });
  const unsubscribe = workbook.subscribe((event) => {
    journal.notice(event);
    parts.notice(event);
    runner.surroundings.notice(event);
    if (event.kind === "changed" && event.by === "user") findings.outdate();
  });
  await journal.restore(await archive.journal());
  await conversations.openLatest();

  return {
    workbook,
    chat,
    changes,
    conversations,
    agents,
    skills,
    notes: parts,
    findings,
    setup,
    storageProblem: records.problem,
    attach,
    callTool: (call, attachments) => runner.callTool(call, attachments),
    async close() {
      unsubscribe();
      findings.cancel();
      await conversations.settle();
    },
  };
}
