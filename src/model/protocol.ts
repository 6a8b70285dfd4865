import type { JsonObject } from "../base/json.ts";
import type { Dialect } from "./dialect.ts";
import type { ModelRequest, ToolCall } from "./model.ts";
import type { Line } from "./transport.ts";

export type Prompt = Pick<ModelRequest, "system" | "messages" | "tools">;

export interface Listener {
  readonly onText: (textSoFar: string) => void;
  /** Called apart from the answer, since a reply that fails is billed too. */
  readonly onUsage: (usage: unknown) => void;
}

export interface Answer {
  readonly text: string;
  /** Ids may be missing or repeated. */
  readonly calls: readonly ToolCall[];
  readonly reasoning?: JsonObject;
}

/** Asks once, in one API. Throws unless the stream reaches a proper ending. */
export type Protocol = (prompt: Prompt, dialect: Dialect, line: Line, listener: Listener) => Promise<Answer>;
