import type { z } from "zod";
import type { JsonObject } from "../base/json.ts";
import type { Examiner } from "../checks/examiner.ts";
import type { CompareRequest, Comparison } from "../compare/comparison.ts";
import type { Edit } from "../workbook/edit.ts";
import type { Picture, WorkbookReader } from "../workbook/workbook.ts";
import type { Attachment } from "./attachment.ts";
import type { Checklist, Plan, Question, Recipient } from "./entries.ts";
import type { Earlier } from "./versions.ts";

/** Know-how that a model loads when it needs it: a `SKILL.md` and the files beside it. */
export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly body: string;
  /** Text by path, as in `references/waterfall.md`. */
  readonly resources: Readonly<Record<string, string>>;
  readonly source: "bundled" | "imported";
}

export function requireSkill(skills: readonly Skill[], name: string): Skill {
  const skill = skills.find((other) => other.name === name.trim().toLowerCase());
  if (!skill)
    throw new Error(`There is no skill "${name}". The skills are: ${skills.map((other) => other.name).join(", ")}.`);
  return skill;
}

export interface ToolResult {
  readonly text: string;
  readonly pictures?: readonly Picture[];
  /** They join those of the conversation. */
  readonly attachments?: readonly Attachment[];
  /** The attachment that the text quotes. A Reviewer, who cannot read files, is shown it too. */
  readonly excerptOf?: string;
}

/** `refused` is a no from the user or the mode. `failed` is a call that could not work. */
export interface Outcome extends ToolResult {
  readonly status: "done" | "failed" | "refused" | "stopped";
  /** It has yet to be done, and a resumed run does it. */
  readonly interrupted?: true;
}

/** All that a reading or proposing tool can reach. It reports a mistake by throwing a WorkbookError. */
export interface ToolContext {
  readonly workbook: WorkbookReader;
  readonly examiner: Examiner;
  readonly skills: readonly Skill[];
  /** The tables attached to the conversation, oldest first. */
  readonly attachments: readonly Attachment[];
  compareWith(earlier: Earlier, request: CompareRequest): Promise<Comparison>;
  readonly signal: AbortSignal;
  /** Of the model that called, if known. A small one gets smaller pages. */
  readonly contextTokens?: number;
  /** For a proposing tool, whose `workbook` includes the earlier edits of its card: those edits, and the workbook without them. */
  readonly card?: { readonly workbook: WorkbookReader; readonly edits: readonly Edit[] };
}

export interface Task {
  readonly role: string;
  readonly task: string;
  readonly maxTurns?: number;
}

/** What only the main agent can do. */
export interface Controls {
  delegate(tasks: readonly Task[]): Promise<Outcome>;
  undo(scope: "change" | "run"): Promise<Outcome>;
  enterPlanMode(): Outcome;
  submitPlan(plan: Plan): Outcome;
  setChecklist(checklist: Checklist): void;
  ask(question: Question): Promise<string>;
}

export interface Proposal {
  readonly edits: readonly Edit[];
  /** Told to the user on the card and to the model in the result. Written by code, never by the model. */
  readonly notes?: readonly string[];
  /** For the model alone, whatever becomes of the card. */
  readonly output?: string;
}

interface Declaration<Input> {
  readonly name: string;
  readonly description: string;
  /** A flat object, which every provider accepts. */
  readonly input: z.ZodType<Input>;
  /** The tool's line in the pane, as in "Read Model!A1:F20". */
  label(input: Input): string;
}

export interface ReadTool<Input = unknown> extends Declaration<Input> {
  readonly kind: "read";
  /** Its result is kept whole when the conversation is compacted. */
  readonly lasting?: true;
  /** Its figures are of a copy, so a summary may quote them though no cell holds them. */
  isHypothetical?(input: Input): boolean;
  read(input: Input, context: ToolContext): Promise<ToolResult>;
}

export interface ProposeTool<Input = unknown> extends Declaration<Input> {
  readonly kind: "propose";
  propose(input: Input, context: ToolContext): Promise<Proposal>;
}

export interface ControlTool<Input = unknown> extends Declaration<Input> {
  readonly kind: "control";
  /** The agent stops once this has succeeded. */
  readonly endsRun?: true;
  /** It changes the workbook, and so is skipped and resumed as a proposal is. */
  readonly writes?: true;
  control(input: Input, controls: Controls): Promise<Outcome>;
}

/** A connector's. It gets its arguments and nothing else, once the user has approved them. */
export interface ExternalTool extends Declaration<unknown> {
  readonly kind: "external";
  /** The JSON Schema that the model is shown. */
  readonly parameters: JsonObject;
  /** As things stand now. Throws if the tool is no longer on. */
  recipient(): Recipient;
  /** Undefined, with nothing sent, if its server now describes it otherwise than `recipient` does. */
  send(input: JsonObject, recipient: Recipient, signal: AbortSignal): Promise<Outcome | undefined>;
}

export type WorkbookTool = ReadTool | ProposeTool;
export type Tool = WorkbookTool | ControlTool | ExternalTool;

export const readTool = <Input>(tool: Omit<ReadTool<Input>, "kind">): ReadTool => ({ kind: "read", ...tool });

export const proposeTool = <Input>(tool: Omit<ProposeTool<Input>, "kind">): ProposeTool => ({
  kind: "propose",
  ...tool,
});

export const controlTool = <Input>(tool: Omit<ControlTool<Input>, "kind">): ControlTool => ({
  kind: "control",
  ...tool,
});
