import { noop } from "es-toolkit";
import { atom } from "nanostores";
import { type Attachment, attach } from "../agent/attachment.ts";
import type { Mode } from "../agent/entries.ts";
import { Gate } from "../agent/gate/gate.ts";
import { Journal } from "../agent/gate/journal.ts";
import { Openings } from "../agent/opening.ts";
import { Permits } from "../agent/permits.ts";
import { Questions } from "../agent/questions.ts";
import type { Outcome, WorkbookTool } from "../agent/tool.ts";
import { Transcript } from "../agent/transcript.ts";
import type { Examiner } from "../checks/examiner.ts";
import type { Compare } from "../compare/comparison.ts";
import type { ModelChoice } from "../model/choice.ts";
import type { ToolCall } from "../model/model.ts";
import { isBookkeeping } from "../workbook/parts/anchors.ts";
import { isSourcePart } from "../workbook/parts/names.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { readerOf, type Workbook } from "../workbook/workbook.ts";
import type { Assistant } from "./assistant.ts";
import { createChanges } from "./changes.ts";
import { Briefer } from "./chat/briefer.ts";
import { createChat } from "./chat/chat.ts";
import { Inbox } from "./chat/inbox.ts";
import { Runner, type Turns } from "./chat/runner.ts";
import type { Versions } from "./comparison/versions.ts";
import type { Connectors } from "./connectors/connectors.ts";
import { SavedConversations } from "./conversations.ts";
import type { Connect } from "./engine/models.ts";
import { FindingsView } from "./findings.ts";
import type { Guest } from "./guest.ts";
import type { AgentFile } from "./library/agent-file.ts";
import { AgentLibrary } from "./library/agents.ts";
import { skillLibrary } from "./library/skills.ts";
import { openSetup } from "./setup.ts";
import { adoptByLocation } from "./storage/adopt.ts";
import { Archive } from "./storage/archive.ts";
import { coalesce } from "./storage/coalesce.ts";
import { Identity, type IdentityOptions } from "./storage/identity.ts";
import { Records } from "./storage/records.ts";
import type { Storage } from "./storage/storage.ts";
import { StoredJournal } from "./storage/stored-journal.ts";
import { WorkbookNotes } from "./workbook-notes.ts";

export interface AssistantOptions extends IdentityOptions {
  readonly workbook: Workbook;
  readonly storage: Storage;
  readonly examiner: Examiner;
  readonly compare: Compare;
  readonly includedModel?: ModelChoice;
  readonly agentFiles?: readonly AgentFile[];
  /** For measuring what verification is worth. Changes are then marked not verified. */
  readonly skipsVerification?: boolean;
  /** Resolves before the cells have been read, so that the user can type. Whatever needs them waits by itself. */
  readonly opensEarly?: boolean;
  readonly connect?: Connect;
  /** Given the profile's records. Without it there are no connectors. */
  openConnectors?(records: Records): Promise<Connectors>;
}

export interface ScriptableAssistant extends Assistant {
  /** Makes one call as the main agent would, with no model and no verification. A write that follows a failure is skipped. */
  callTool(call: Omit<ToolCall, "id">, attachments?: readonly Attachment[], followsFailure?: boolean): Promise<Outcome>;
  /** Tells the main agent, at its next turn, of something that the user did, as in "undid ...". */
  remark(deed: string): void;
  /** Hands the tools to another program's agent. */
  admit(attachments: readonly Attachment[]): Promise<Guest>;
}

/** No event comes before Excel saves, and a write would cost the user's undo history, so this follows a change of ours. */
async function forgetInExcel(workbook: Workbook, before: Snapshot): Promise<void> {
  const { forgetDeleted } = await import("../analysis/ties/forgetting.ts");
  if (forgetDeleted(before).length > 0) await workbook.apply(forgetDeleted(await workbook.read({ fresh: true })));
}

export async function createAssistant(options: AssistantOptions): Promise<ScriptableAssistant> {
  const { examiner, includedModel, agentFiles = [], connect, skipsVerification } = options;
  const glance = await options.workbook.glance();
  const records = new Records(options.storage);
  const identity = new Identity(records, options.workbook, glance, options);
  const workbook = identity.watching(readerOf(options.workbook));
  // Here and below, a read that fails is made again by whatever needs it, which reports the cause.
  const cells = workbook.read().catch(() => undefined);
  const archive = identity.find(cells).then(async (id) => {
    const found = new Archive(records, id);
    await adoptByLocation(found, identity.location, glance.name, cells);
    return found;
  });
  const mode = atom<Mode>("work");
  const storedJournal = new StoredJournal(archive);
  const journal = new Journal(options.workbook, storedJournal.save, ({ before, after, edits }) => {
    parts.show(after);
    if (!edits.every(isBookkeeping)) outdate();
    void gate.asUser(() => identity.mark(after));
    if (workbook.host === "excel" && Object.keys(before.parts).some(isSourcePart))
      void gate.asUser(() => forgetInExcel(options.workbook, before)).catch(noop);
  });
  const gate = new Gate(options.workbook, journal, examiner, mode);
  const parts = new WorkbookNotes(workbook, gate);
  parts.showParts(glance);

  const skills = skillLibrary(records);
  const [setup, agents] = await Promise.all([
    openSetup(records, includedModel),
    AgentLibrary.open(records, parts, agentFiles),
  ]);
  const [briefer, inbox, addedTools] = [new Briefer(), new Inbox(), atom<readonly WorkbookTool[]>([])];
  let opening: Promise<Connectors> | undefined;
  const connectors = () => (opening ??= options.openConnectors?.(records));
  const runner = new Runner(
    {
      workbook,
      examiner,
      compare: options.compare,
      openings: new Openings(),
      gate,
      mode,
      transcript: new Transcript(),
      questions: new Questions(),
      permits: new Permits(),
      skills: skills.list,
      checkpoint: (): Promise<void> => conversations.flush(),
    },
    { setup, agents, skills, addedTools, connectors, briefer, inbox, connect, skipsVerification },
    (): Turns => conversations,
  );
  const loadJournal = coalesce(() => gate.asUser(() => storedJournal.loadInto(journal)).catch(noop));
  const loadReview = (): Promise<void> => findings.review.load().catch(noop);
  const conversations = new SavedConversations(archive, runner, { loadJournal, loadReview });
  const changes = createChanges(gate, briefer);
  const chat = createChat(runner, changes, conversations);
  const findings = new FindingsView(runner, chat, parts, archive);

  let versions: Promise<Versions> | undefined;
  function outdate(): void {
    findings.outdate();
    void versions?.then((view) => view.outdate(), noop);
  }

  const unsubscribe = workbook.subscribe((event) => {
    journal.notice(event);
    parts.notice(event);
    briefer.notice(event);
    identity.notice();
    if (event.kind === "changed" && event.by === "user") outdate();
  });
  conversations.list.listen((list) => list.length > 0 && identity.use());
  const loading = Promise.all([
    loadJournal(),
    loadReview(),
    conversations.opened,
    cells.then((snapshot) => snapshot && parts.show(snapshot)),
    archive.then((found) => {
      found.listen("journal", loadJournal);
      found.listen("review", loadReview);
    }),
  ]);
  if (!options.opensEarly) await loading;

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
    connectors: () => connectors() ?? Promise.reject(new Error("There are no connectors here.")),
    versions: () => (versions ??= import("./comparison/versions.ts").then(({ Versions }) => new Versions(runner))),
    attach,
    addTool(tool) {
      addedTools.set([...addedTools.get(), tool]);
      return () => addedTools.set(addedTools.get().filter((other) => other !== tool));
    },
    callTool: (...given) => runner.callTool(...given),
    remark: (deed) => briefer.remark(deed),
    admit: async (attachments) => new (await import("./guest.ts")).Guest(runner, attachments),
    async close() {
      unsubscribe();
      findings.cancel();
      await versions?.then((view) => view.stop(), noop);
      await conversations.close();
      await opening?.then((opened) => opened.close(), noop);
      await identity.close();
      await records.close();
    },
  };
}
