import type { Price } from "./choice.ts";

/** The fewest tokens of context in which a run works. */
export const LEAST_CONTEXT = 16_000;

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** JSON text as the model wrote it, which may be invalid. */
  readonly arguments: string;
}

/** A provider's reasoning and signatures, kept whole and sent back only to the model that made them. */
export interface Reasoning {
  readonly madeBy: string;
  readonly data: unknown;
}

export interface Image {
  readonly mediaType: string;
  readonly base64: string;
}

export const dataUrl = ({ mediaType, base64 }: Image): string => `data:${mediaType};base64,${base64}`;

export interface Content {
  readonly text: string;
  readonly images?: readonly Image[];
  /** It was different in the request before, so no cache holds anything from here on. */
  readonly edited?: true;
}

/** A conversation in no provider's dialect. Every call is followed by its tool message. */
export type Message =
  | ({ readonly role: "user" } & Content)
  | {
      readonly role: "assistant";
      readonly text: string;
      readonly calls: readonly ToolCall[];
      readonly reasoning?: Reasoning;
    }
  | ({ readonly role: "tool"; readonly callId: string } & Content);

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** JSON Schema as zod writes it. The client reduces it to what every provider accepts. */
  readonly parameters: Record<string, unknown>;
}

export interface Usage {
  /** Cached tokens included. */
  readonly inputTokens: number;
  readonly cachedTokens: number;
  /** Those that were written to a cache which charges for that. */
  readonly cacheWriteTokens?: number;
  readonly outputTokens: number;
  /** US dollars. Absent when the price is unknown. */
  readonly cost?: number;
}

export interface RetryNotice {
  readonly attempt: number;
  readonly waitMs: number;
  readonly reason: string;
}

export interface ModelRequest {
  readonly system: string;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolSpec[];
  readonly signal: AbortSignal;
  /** The whole text so far. A retry starts again from nothing. */
  readonly onText?: (text: string) => void;
  readonly onRetry?: (retry: RetryNotice) => void;
}

/** A reply that arrived whole. */
export interface Reply {
  readonly text: string;
  readonly calls: readonly ToolCall[];
  readonly reasoning?: Reasoning;
  /** Absent when the endpoint reports none. */
  readonly usage?: Usage;
  /** Our own count, in place of a usage that is absent. */
  readonly estimate?: Usage;
  /** How much of the context the request took: the endpoint's count, or failing that ours. */
  readonly promptTokens: number;
  /** The request had images that the model has not seen, and was not sent. */
  readonly imagesDropped: boolean;
  /** For the user: what had to be given up, from now on, to get an answer. */
  readonly warnings?: readonly string[];
}

/** What an endpoint says of a model. Each fact is absent where it says nothing. */
export interface ModelFacts {
  readonly id: string;
  readonly vision?: boolean;
  readonly contextTokens?: number;
  /** What the context can be raised to, where the server sets it by request. */
  readonly mostContextTokens?: number;
  readonly maxOutputTokens?: number;
  /** In one request. */
  readonly maxImages?: number;
  readonly price?: Price;
}

export interface Model {
  readonly id: string;
  /** Its `modelKey`. */
  readonly key: string;
  /** Never fails. It includes what refusals have shown: no vision, a limit on images, a smaller context. */
  facts(): Promise<ModelFacts>;
  /** False if the next request's cost would be unknown. It first asks again for a list that did not come. */
  isPriced(signal: AbortSignal): Promise<boolean>;
  /** Retries what is worth retrying. Rejects with a ModelError, or with the signal's reason when stopped. */
  ask(request: ModelRequest): Promise<Reply>;
}

export type ModelFailure =
  | "key"
  | "credit"
  | "cross-origin"
  | "unreachable"
  | "unknown-model"
  | "rate-limit"
  | "server"
  | "cut"
  | "length"
  | "bad-call"
  | "overflow"
  | "refused";

/** Its message gives the cause and the fix, for the user. It never holds the key. */
export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly failure: ModelFailure;
  /** What the failed attempts used, where the endpoint said. */
  readonly usage: Usage | undefined;

  constructor(failure: ModelFailure, message: string, usage?: Usage) {
    super(message);
    this.failure = failure;
    this.usage = usage;
  }
}
