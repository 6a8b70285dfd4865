import type { Effort } from "../model/choice.ts";
import type { WorkbookTool } from "./tool.ts";

export const DEFAULT_TURNS = 6;
export const MOST_TURNS = 20;

/** A kind of sub-agent. Its tools cannot include a control tool, so it has no way to delegate. */
export interface Role<Held extends WorkbookTool = WorkbookTool> {
  readonly name: string;
  /** As the pane and its cards name it. */
  readonly title: string;
  /** What the main agent chooses by. */
  readonly description: string;
  readonly prompt: string;
  readonly tools: readonly Held[];
  /** Its brief includes the audit's findings. */
  readonly getsFindings?: true;
  /** What is wrong with a report's form, if anything. It is asked once more. */
  checkReport?(report: string): string | undefined;
  /** From an agent file. Absent to inherit. */
  readonly model?: string;
  readonly effort?: Effort;
}
