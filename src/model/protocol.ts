import type { JsonObject } from "../base/json.ts";
import type { Dialect } from "./dialect.ts";
import type { ModelRequest, ToolCall } from "./model.ts";

export type Prompt = Pick<ModelRequest, "system" | "messages" | "tools">;

export interface Listener {
  readonly onText: (textSoFar: string) => void;
  /** Called apart from the answer, since a reply that fails is billed too. */
  readonly onUsage: (usage: JsonObject) => void;
}

export interface Answer {
  readonly text: string;
  /** Ids may be missing or repeated. */
  readonly calls: readonly ToolCall[];
  readonly reasoning?: JsonObject;
}

/** One of the two APIs. */
export interface Protocol {
  readonly route: string;
  /** Puts the messages last, so that each request of a run begins with the bytes of the one before. */
  request(prompt: Prompt, dialect: Dialect): JsonObject;
  /** Throws a Fault unless the stream reaches a proper ending. */
  read(events: AsyncIterable<unknown>, listener: Listener): Promise<Answer>;
}
