import type { ReadableAtom } from "nanostores";
import type { Attachment, TableAttachment } from "../agent/attachment.ts";
import type { Change } from "../agent/change.ts";
import type { Entry, Mode } from "../agent/entries.ts";
import type { Decision } from "../agent/gate/approvals.ts";
import type { Permits } from "../agent/permits.ts";
import type { Skill, WorkbookTool } from "../agent/tool.ts";
import type { Activity } from "../agent/transcript.ts";
import type { Lock } from "../analysis/saved/locks.ts";
import type { Pin } from "../analysis/saved/pins.ts";
import type { AuditReport, Finding } from "../checks/finding.ts";
import type { Endpoint, ModelChoice } from "../model/choice.ts";
import type { WorkbookReader } from "../workbook/workbook.ts";
import type { Versions } from "./comparison/versions.ts";
import type { Connectors } from "./connectors/connectors.ts";
import type { Settings } from "./settings.ts";

export type { Decision };

export interface Draft {
  readonly text: string;
  /** An address, if the user left the selection chip on. */
  readonly selection?: string;
  /** From `Assistant.attach`. At most `MOST_ATTACHMENTS`. */
  readonly attachments?: readonly Attachment[];
}

export interface Queued extends Draft {
  readonly id: string;
  /** Its run was interrupted. It is sent only if that run goes on. */
  readonly held?: boolean;
}

export interface Command {
  /** Without its slash. */
  readonly name: string;
  readonly description: string;
  /** What may follow it, as in "task". */
  readonly argument?: string;
  readonly kind: "command" | "agent";
}

/** The conversation that is open. What goes wrong in it becomes a notice entry, so these do not throw. */
export interface Chat {
  readonly entries: ReadableAtom<readonly Entry[]>;
  readonly activity: ReadableAtom<Readonly<Record<string, Activity>>>;
  /** In this pane or another. */
  readonly running: ReadableAtom<boolean>;
  /** Another pane is running it, and only there can its cards and questions be answered. */
  readonly elsewhere: ReadableAtom<boolean>;
  readonly mode: ReadableAtom<Mode>;
  readonly approveAll: ReadableAtom<boolean>;
  /** For connectors' cards. */
  readonly permits: Pick<Permits, "allowed" | "decide" | "setAllowed">;
  /** What is in the message box. */
  readonly draft: ReadableAtom<Draft>;
  /** Messages typed in mid-run, which join at the next step. */
  readonly queued: ReadableAtom<readonly Queued[]>;
  editDraft(change: Partial<Draft>): void;
  /** A message or a slash command. Returns the view to open, for a command that asks for one. */
  send(draft: Draft): "findings" | undefined;
  unqueue(queued: Queued): void;
  dismissChecklist(): void;
  stop(): void;
  /** Retry or Continue, as the last notice offers. */
  resume(): void;
  /** Verifies a run's changes as they stand now, where that was interrupted or failed before. */
  verify(runId: string): void;
  /** Resolves when nothing is running in this pane. */
  idle(): Promise<void>;
  commands(): readonly Command[];
  setMode(mode: Mode): void;
  setApproveAll(on: boolean): void;
  /** For a batch run. The model is told that nobody can answer, and Approve all covers a card's cautions. */
  setUnattended(): void;
  decide(cardId: string, decision: Decision): void;
  answer(questionId: string, answer: string): void;
  reviewPlan(planId: string): void;
  /** Sends the plan back with its review. */
  revisePlan(planId: string): void;
  promotePlan(planId: string): void;
}

/** From here on, a method that cannot do its job rejects with an error whose message is for the user. */
export interface Changes {
  /** Oldest first, for this workbook, across its conversations. */
  readonly journal: ReadableAtom<readonly Change[]>;
  undo(changeId: string): Promise<void>;
  undoRun(runId: string): Promise<void>;
  redo(changeId: string): Promise<void>;
}

export interface ConversationSummary {
  readonly id: string;
  readonly title: string;
  readonly updatedAt: number;
}

export interface Conversations {
  /** This workbook's, newest first. */
  readonly list: ReadableAtom<readonly ConversationSummary[]>;
  readonly currentId: ReadableAtom<string>;
  /** The workbook is still being recognised, so its conversations are not known yet. */
  readonly isOpening: ReadableAtom<boolean>;
  startNew(): Promise<void>;
  open(id: string): Promise<void>;
  /** Its changes stay in the workbook, and can no longer be undone. */
  delete(id: string): Promise<void>;
}

export interface UserAgent {
  readonly name: string;
  readonly description: string;
  readonly scope: "profile" | "workbook";
  /** The whole file, for reading, editing and export. */
  readonly text: string;
  readonly tools: readonly string[];
  /** `off`: a workbook's agent that the user has not enabled as it now reads. `shadowed`: the workbook's has its name. */
  readonly state: "on" | "off" | "shadowed" | "skipped";
  readonly warnings: readonly string[];
}

export interface Agents {
  readonly list: ReadableAtom<readonly UserAgent[]>;
  /** Imports a file, or saves an edit of `replacing`, which stays off if it was. Workbook scope changes the workbook, undoably. */
  save(file: { name: string; text: string }, scope: UserAgent["scope"], replacing?: UserAgent): Promise<void>;
  setEnabled(agent: UserAgent, enabled: boolean): Promise<void>;
  delete(agent: UserAgent): Promise<void>;
}

export interface Skills {
  /** Empty until `load` has run, which its first reader causes. The pane opens without the bundled skills. */
  readonly list: ReadableAtom<readonly Skill[]>;
  load(): Promise<void>;
  /**
   * The files of a picked folder, a lone Markdown file, or a .zip. If that would replace skills that `replacing` does
   * not name, nothing is imported, and the result names all that it would replace.
   */
  import(files: readonly { path: string; bytes: Uint8Array }[], replacing?: readonly string[]): Promise<string[]>;
  /** A zip that `import` takes. */
  export(skill: Skill): Promise<Uint8Array<ArrayBuffer>>;
  delete(name: string): Promise<void>;
}

/** What Crossfoot keeps in the workbook, as the user edits it. */
export interface Notes {
  readonly memory: ReadableAtom<string>;
  saveMemory(text: string): Promise<void>;
  /** Some numbers are tied to an attachment. */
  readonly hasSources: ReadableAtom<boolean>;
  /** The outputs that every card shows. */
  readonly pins: ReadableAtom<readonly Pin[]>;
  pin(address: string): Promise<void>;
  unpin(pin: Pin): Promise<void>;
  /** What the agent may not change. */
  readonly locks: ReadableAtom<readonly Lock[]>;
  /** Each of `ranges` is an address, or the name of a sheet, range or table. */
  lock(ranges: readonly string[], holdsValues: boolean): Promise<void>;
  unlock(locks: readonly Lock[]): Promise<void>;
}

export type Scan =
  | { readonly state: "none" }
  | { readonly state: "scanning"; readonly progress: number }
  | { readonly state: "failed"; readonly reason: string }
  | ({ readonly state: "done"; readonly dismissed: readonly Finding[]; readonly outdated: boolean } & AuditReport);

/** Works before any model is set up, but for `ask`. */
export interface Findings {
  readonly scan: ReadableAtom<Scan>;
  start(): void;
  cancel(): void;
  /** Puts an ordinary card in the chat, and scans again once it is settled. Needs `finding.edits`. */
  fix(finding: Finding): void;
  ask(finding: Finding): void;
  setDismissed(finding: Finding, dismissed: boolean): Promise<void>;
}

export interface Setup {
  readonly settings: ReadableAtom<Settings>;
  /** A stored key that appears at another host is cleared, unless the user has just `entered` it for that host. */
  save(settings: Settings, entered?: Endpoint): Promise<void>;
  /** The deployment's own model. On it, every role runs that model. */
  readonly includedModel?: ModelChoice;
  /** The model in use, absent before set-up. */
  readonly model: ReadableAtom<ModelChoice | undefined>;
}

/** The one object that a front end drives. */
export interface Assistant {
  readonly workbook: WorkbookReader;
  readonly chat: Chat;
  readonly changes: Changes;
  readonly conversations: Conversations;
  readonly agents: Agents;
  readonly skills: Skills;
  readonly notes: Notes;
  readonly findings: Findings;
  readonly setup: Setup;
  /** Set while storage is blocked or full. Everything works, but will not survive a reload. */
  readonly storageProblem: ReadableAtom<string | undefined>;
  /** Loaded on use. */
  connectors(): Promise<Connectors>;
  /** Loaded at the first call. */
  versions(): Promise<Versions>;
  /** Checks a file that is to go with a message. Rejects with the cause, naming any limit. */
  attach(file: Pick<TableAttachment, "name" | "bytes" | "dialect">): Promise<Attachment>;
  /** Gives the main agent a tool from its next run on, and returns the way to take it back. */
  addTool(tool: WorkbookTool): () => void;
  /** Stops the run, saves the conversation and lets go of the workbook. */
  close(): Promise<void>;
}
