import type { Preview } from "../analysis/preview/preview.ts";
import type { JsonObject } from "../base/json.ts";
import type { Effect } from "../calc/what-if/questions.ts";
import type { Examination } from "../checks/examiner.ts";
import type { ModelFailure, Reasoning, ToolCall, Usage } from "../model/model.ts";
import type { Picture } from "../workbook/workbook.ts";
import type { Attachment } from "./attachment.ts";
import type { Outcome } from "./tool.ts";

export const MAIN_THREAD = "main";

export type Mode = "work" | "plan";

export interface Stamp {
  readonly id: string;
  /** `MAIN_THREAD`, or the id of the sub-agent's entry. Cards are always on the main thread. */
  readonly thread: string;
  /** The request that it belongs to. */
  readonly run: string;
  readonly at: number;
}

/** How an entry was made to fit the model's context. The entry itself stays whole. */
export interface Fitted {
  /** What the model gets in place of its text. */
  readonly shortened?: string;
  /** The model no longer gets its pictures. */
  readonly detached?: true;
  /** The id of the last reply for which it did. */
  readonly attachedUntil?: string;
}

export interface UserEntry extends Stamp {
  readonly kind: "user";
  readonly text: string;
  /** The selection that went with the message. */
  readonly selection?: string;
  readonly attachments?: readonly Attachment[];
}

/** Words from code to a model. The pane does not draw them. */
export interface BriefingEntry extends Stamp, Fitted {
  readonly kind: "briefing";
  readonly text: string;
  readonly pictures?: readonly Picture[];
  readonly attachments?: readonly Attachment[];
  /** Names a question, so that a resumed run finds its answer and does not ask again. */
  readonly key?: string;
  /** The newest briefing on each topic holds until it is replaced, so compaction keeps it whole, but for `cells`. */
  readonly topic?: "brief" | "mode" | "workbook" | "cells" | "memory" | "lost";
}

export interface ReplyEntry extends Stamp {
  readonly kind: "reply";
  readonly text: string;
  /** Not for the user: closing text that verification held back, or a remark made during it. */
  readonly withheld: boolean;
  /** All that had streamed when the run was stopped. */
  readonly partial?: true;
  /** The request failed, and this only records what it was billed. */
  readonly failed?: true;
  readonly model: string;
  readonly reasoning?: Reasoning;
  readonly usage?: Usage;
  /** What a cap counts where the endpoint reported no usage. */
  readonly estimate?: Usage;
  /** It was not sent all the pictures that it was asked about. */
  readonly imagesDropped?: true;
  /** In tokens: what the request took, what we had estimated, and the size of the context if that is known. */
  readonly context?: { readonly used: number; readonly estimated: number; readonly size?: number };
}

export interface CallEntry extends Stamp, Fitted {
  readonly kind: "call";
  /** The id of the reply that made it. */
  readonly reply: string;
  readonly call: ToolCall;
  readonly label: string;
  readonly lasting?: true;
  readonly hypothetical?: true;
  /** Absent while it waits or runs. */
  readonly outcome?: Outcome;
}

export type SubagentEnding = "finished" | "out-of-turns" | "stopped" | "failed" | "not-run";

export interface SubagentEntry extends Stamp {
  readonly kind: "subagent";
  readonly role: string;
  /** Tells concurrent ones apart, as in "Builder 2". Its cards carry this name. */
  readonly name: string;
  readonly task: string;
  readonly model: string;
  readonly maxTurns: number;
  /** The id of the `spawn_subagent` call, verification round or plan that it works for. Absent when the user sent it. */
  readonly parent?: string;
  /** Absent while it runs. */
  readonly ending?: SubagentEnding;
  /** Its last message, or why there is none. */
  readonly report?: string;
  /** The report of an agent that the user sent is closing text, which verification holds back like any other. */
  readonly withheld?: boolean;
}

export type CardStatus = "queued" | "waiting" | "applying" | "applied" | "denied" | "stale" | "stopped" | "failed";

/** An approval card, which becomes a change card once applied. */
export interface CardEntry extends Stamp {
  readonly kind: "card";
  readonly proposer: string;
  readonly preview: Preview;
  readonly notes: readonly string[];
  /** Why the user has to decide even under Approve all. */
  readonly warnings: readonly string[];
  /** Likewise, but a batch run with nobody to ask goes ahead, and its result names them. */
  readonly cautions?: readonly string[];
  /** Absent for a card that changes no value. */
  readonly effect?:
    | { readonly state: "working" }
    | ({ readonly state: "ready" } & Effect)
    | { readonly state: "unavailable"; readonly reason: string };
  readonly status: CardStatus;
  /** The user's reason for denying, what went stale, why it failed, or what read back differently. */
  readonly detail?: string;
  readonly approval?: { readonly by: "user" | "approve-all"; readonly at: number };
  /** The changes that it takes back. */
  readonly undoes?: readonly string[];
  /** The calls that proposed it. */
  readonly calls?: readonly string[];
  /** Its change in the journal. Absent on a card that undoes or recalculates. */
  readonly change?: string;
}

export interface Recipient {
  /** Names the tool as it is described now. */
  readonly toolId: string;
  readonly server: string;
  readonly address: string;
  readonly tool: string;
  /** The server's own words. */
  readonly description: string;
  /** Set when the tool has changed since the user allowed it: its arguments as they are now described. */
  readonly changedParameters?: JsonObject;
}

/** The card for a call to a connector. */
export interface SendEntry extends Stamp {
  readonly kind: "send";
  /** The id of the call's entry. */
  readonly call: string;
  readonly recipient: Recipient;
  /** All that is sent. */
  readonly input: JsonObject;
  /** `changed`: the tool turned out to have, so it was not sent. */
  readonly status: "queued" | "waiting" | "sending" | "sent" | "changed" | "denied" | "stopped" | "failed";
  /** The user's reason for denying, or why it failed. */
  readonly detail?: string;
  readonly approval?: { readonly by: "user" | "allowance"; readonly at: number };
  /** The names of the attachments that came back. */
  readonly attached?: readonly string[];
}

export interface Concern {
  readonly cells: readonly string[];
  readonly issue: string;
  readonly needsJudgment: boolean;
}

export interface Review {
  readonly correct: readonly string[];
  readonly concerns: readonly Concern[];
  readonly suggestions: readonly string[];
  /** What the Reviewer could not check. */
  readonly notChecked: readonly string[];
  /** Points, by their number in the brief, which the Reviewer found to be mistaken. */
  readonly cleared: readonly { readonly point: number; readonly reason: string }[];
}

/** One round of the verification pass. Its fields fill in as the stages go by. */
export interface RoundEntry extends Stamp {
  readonly kind: "round";
  readonly round: number;
  readonly stage: "checking" | "looking" | "reviewing" | "fixing" | "done" | "interrupted";
  readonly sections: readonly string[];
  readonly examination?: Examination;
  readonly pictures: readonly Picture[];
  readonly review?: Review;
  /** Of the workbook that was checked. */
  readonly fingerprint?: string;
  /** Code's errors and warnings at any time in the round, with those that the agent fixed on seeing them. */
  readonly raised?: readonly Concern[];
  /** An earlier Reviewer's concerns, whose cells nothing has changed since. */
  readonly carried?: readonly Concern[];
  /** What Reviewers still hold against the work, each with the fingerprint of its cells. */
  readonly open?: readonly (Concern & { readonly fingerprint: string })[];
  /** The user changed the workbook under it, so another round follows. */
  readonly outdated?: true;
  /** What went back to the agent to be fixed. */
  readonly problems: readonly Concern[];
}

export type VerdictKind = "verified" | "needs-judgment" | "problems-remain" | "not-verified";

/** Set by code alone. */
export interface Verdict {
  readonly kind: VerdictKind;
  /** Why it is not verified. */
  readonly reason?: string;
  readonly problems: readonly Concern[];
  readonly judgments: readonly Concern[];
  /** What code suspected and nobody took up. It is shown, and does not change the verdict. */
  readonly noted?: readonly Concern[];
  /** What the Reviewer found to be mistaken, and why. */
  readonly cleared?: readonly (Concern & { readonly reason: string })[];
  readonly suggestions?: readonly string[];
  /** Faults that were there before the work. */
  readonly inherited: readonly Concern[];
  /** Points raised earlier in the pass that did not come back. */
  readonly fixed: readonly Concern[];
  readonly checked: readonly string[];
  /** What was not checked or only in part, and why. */
  readonly notChecked: readonly string[];
  /** The model that reviewed. Absent when none gave a valid report. */
  readonly reviewedBy?: string;
}

export interface SummaryEntry extends Stamp {
  readonly kind: "summary";
  /** Empty when the run ended before the agent could write one. */
  readonly text: string;
  readonly verdict: Verdict;
  /** The run was taken up again, and has a later summary. */
  readonly superseded?: true;
}

export interface Plan {
  readonly title: string;
  /** Markdown. */
  readonly summary: string;
  readonly steps: readonly string[];
}

export interface PlanEntry extends Stamp {
  readonly kind: "plan";
  readonly plan: Plan;
  readonly status: "open" | "reviewing" | "promoted" | "superseded";
  readonly review?: Review;
  /** The run that carries it out. */
  readonly promotedIn?: string;
  /** Why a review that was asked for is missing. */
  readonly reviewProblem?: string;
}

export type Checklist = readonly {
  readonly text: string;
  readonly status: "pending" | "in_progress" | "done" | "blocked";
}[];

/** The newest one is pinned in view. */
export interface ChecklistEntry extends Stamp {
  readonly kind: "checklist";
  readonly checklist: Checklist;
  /** The user has hidden it. The model still has it, and its next update shows it again. */
  readonly dismissed?: true;
}

export interface Question {
  readonly question: string;
  /** The user can also answer in their own words. */
  readonly options: readonly string[];
}

export interface QuestionEntry extends Stamp, Question {
  readonly kind: "question";
  readonly status: "waiting" | "answered" | "stopped";
  readonly answer?: string;
}

/** Words from code to the user, in Markdown. */
export interface NoticeEntry extends Stamp {
  readonly kind: "notice";
  readonly tone: "info" | "warning" | "error";
  readonly text: string;
  /** How the interrupted run can go on, for as long as it is the last one. */
  readonly resume?: "retry" | "continue";
  /** Set when the model's endpoint is the cause, so that Settings can be offered. */
  readonly failure?: ModelFailure;
  /** The model that the spending cap has no price for, so that one can be asked for. */
  readonly unpriced?: { readonly id: string; readonly key: string };
}

/** From here on the model gets `text` in place of the thread's entries before `keepFrom`. */
export interface CompactionEntry extends Stamp, Partial<Pick<ReplyEntry, "model" | "estimate">> {
  readonly kind: "compaction";
  readonly text: string;
  /** Absent when nothing earlier is kept. */
  readonly keepFrom?: string;
  readonly usage?: Usage;
}

/** The one log. The model's messages and the pane's rows both derive from it. Entries are replaced, never changed. */
export type Entry =
  | UserEntry
  | BriefingEntry
  | ReplyEntry
  | CallEntry
  | SubagentEntry
  | CardEntry
  | SendEntry
  | RoundEntry
  | SummaryEntry
  | PlanEntry
  | ChecklistEntry
  | QuestionEntry
  | NoticeEntry
  | CompactionEntry;

export type EntryOf<Kind extends Entry["kind"]> = Extract<Entry, { kind: Kind }>;

export const entriesOf = <Kind extends Entry["kind"]>(entries: readonly Entry[], kind: Kind): EntryOf<Kind>[] =>
  entries.filter((entry): entry is EntryOf<Kind> => entry.kind === kind);

/** The user's and the connectors', oldest first. */
export const attachmentsIn = (entries: readonly Entry[]): Attachment[] =>
  entries.flatMap(
    (entry) => (entry.kind === "user" ? entry.attachments : entry.kind === "call" && entry.outcome?.attachments) || [],
  );

/** Whether the run has got as far as verification. */
export const hasRound = (entries: readonly Entry[], run: string): boolean =>
  entries.some((entry) => entry.kind === "round" && entry.run === run);

/** The notice whose offer still stands: nothing has been asked or answered since. */
export function standingNotice(entries: readonly Entry[]): NoticeEntry | undefined {
  const last = entries.findLast((entry) =>
    entry.kind === "notice"
      ? entry.resume || entry.failure
      : ["user", "reply", "summary", "round"].includes(entry.kind),
  );
  return last?.kind === "notice" ? last : undefined;
}

export const VERDICT_NAMES: Readonly<Record<VerdictKind, string>> = {
  verified: "Verified",
  "needs-judgment": "Needs your judgment",
  "problems-remain": "Problems remain",
  "not-verified": "Not verified",
};
