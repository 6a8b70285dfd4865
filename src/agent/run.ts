import type { ReadableAtom, WritableAtom } from "nanostores";
import type { Examiner } from "../checks/examiner.ts";
import type { Compare } from "../compare/comparison.ts";
import type { Model } from "../model/model.ts";
import type { WorkbookReader } from "../workbook/workbook.ts";
import type { Mode } from "./entries.ts";
import type { Gate } from "./gate/gate.ts";
import type { Openings } from "./opening.ts";
import type { Permits } from "./permits.ts";
import type { Questions } from "./questions.ts";
import type { Controls, Skill, Tool } from "./tool.ts";
import type { Transcript } from "./transcript.ts";
import type { UnverifiedWork } from "./verification/work.ts";

/** What every run of a conversation shares. */
export interface Session {
  readonly workbook: WorkbookReader;
  readonly examiner: Examiner;
  readonly compare: Compare;
  readonly openings: Openings;
  readonly gate: Gate;
  readonly transcript: Transcript;
  readonly questions: Questions;
  readonly permits: Permits;
  readonly mode: WritableAtom<Mode>;
  readonly skills: ReadableAtom<readonly Skill[]>;
  /** Resolves once the transcript so far is stored. */
  checkpoint(): Promise<void>;
}

/** One request being worked on. Its `transcript` marks what is added with its id. */
export interface Run extends Session {
  readonly id: string;
  /** What it has written, as the gate reports it. */
  readonly work: UnverifiedWork;
  readonly signal: AbortSignal;
  /** For a resumed run: what has become of the workbook since it was interrupted, if anything. */
  readonly news?: string;
  /** While a model's calls are settled: the size of its context, if known. */
  readonly contextTokens?: number;
  /** Ends the run as Stop does, but for this cause. */
  interrupt(cause: unknown): void;
  /** Called before each model request, a sub-agent's too. Rejects with a Pause once a cap is reached, or cannot count. */
  checkSpending(model: Model, signal: AbortSignal): Promise<void>;
}

/** Who makes tool calls: a model, or the command line. */
export interface Caller {
  readonly thread: string;
  /** As its cards name it. */
  readonly name: string;
  /** Both what is offered and all that may run. */
  readonly tools: readonly Tool[];
  /** Only the main agent has them. */
  controlsFor?(callId: string): Controls;
  /** When set, every change and delegation is refused with these words. */
  readonly closed?: string;
}

export interface Agent extends Caller {
  readonly model: Model;
  readonly system: string;
  /** While true, text is not streamed, and whatever could report a result is withheld. */
  holdsText?(): boolean;
  beforeTurn?(turnsLeft: number): void;
  /** Calls made on the last turn are not run, since nobody would read their results. */
  readonly mustReport?: true;
}
