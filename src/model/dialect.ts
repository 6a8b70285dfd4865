import { type Effort, type ModelChoice, modelKey, type ProviderId } from "./choice.ts";
import type { Api } from "./endpoint.ts";
import type { ModelFacts, Reasoning } from "./model.ts";

/** How to word a request for one model. It starts from the table below, and adaptations.ts corrects it. */
export interface Dialect {
  readonly api: Api;
  /** Chat Completions is tried if the endpoint turns out not to have `api`, as a gateway may not. */
  readonly mayFallBack?: boolean;
  readonly lacksResponses?: boolean;
  readonly model: string;
  /** Marks the reasoning that this model makes, so that no other is sent it. */
  readonly maker: string;
  readonly effort: Effort | undefined;
  /** `budget` is for the Claude models that take a number of thinking tokens, and no effort. */
  readonly effortField: "reasoning_effort" | "reasoning" | "budget";
  /** Absent sends no cap: a server that adds it to the prompt would refuse requests that fit. */
  readonly capField?: "max_tokens" | "max_completion_tokens";
  /** The longest reply that the model can give, in tokens. */
  readonly cap: number;
  /** The context in tokens, if known. Ollama is asked for it. */
  readonly context?: number;
  /** What it can be raised to, where the server sets it by request. */
  readonly mostContext?: number;
  readonly images: boolean;
  readonly mostImages?: number;
  /** It has answered a request with an image, so no refusal means that it is blind. */
  readonly hasSeen?: boolean;
  /** The request has been sent a second time as it was, after a refusal that gave no cause. */
  readonly wasRepeated?: boolean;
  readonly asksForUsage: boolean;
  readonly replaysReasoning: boolean;
  /** Signed for a conversation that has since been edited. */
  readonly staleReasoning?: ReadonlySet<Reasoning>;
  /** The first call of each assistant message needs a thought signature. */
  readonly needsSignature?: boolean;
  /** Every assistant message needs `reasoning_content`. */
  readonly needsReasoningContent?: boolean;
  /** A user message may not directly follow a tool message. */
  readonly needsTurnAfterTools?: boolean;
  /** What its prompt cache needs of a request. */
  readonly caching?: "breakpoints" | "key";
  /** Further fields of the request. */
  readonly extra?: Readonly<Record<string, unknown>>;
}

/** Thinking counts against it. */
const OUTPUT_CAP = 64_000;
/** The share of the context that is kept free for the reply. */
export const REPLY_SHARE = 0.25;

interface Rule {
  readonly provider?: ProviderId;
  readonly model?: RegExp;
  readonly dialect: Partial<Dialect>;
}

/** The id keeps this process's requests with one of OpenRouter's upstreams, whose cache is then warm. */
const ROUTING = { session_id: crypto.getRandomValues(new Uint32Array(3)).join("-"), transforms: [] };
/** Unless told not to, OpenRouter cuts the middle out of a prompt for a model with a context up to this size. */
const COMPRESSED_UP_TO = 8192;
const UNCOMPRESSED = { plugins: [{ id: "context-compression", enabled: false }] };

/** Every rule that matches applies, in this order. */
const RULES: readonly Rule[] = [
  { provider: "openai", dialect: { api: "responses", capField: "max_completion_tokens", caching: "key" } },
  // Azure charges the cap against the minute's quota as the request arrives, so it gets none.
  { provider: "azure", dialect: { api: "responses", mayFallBack: true, caching: "key" } },
  // Without a cap, OpenRouter demands credit for the model's longest possible reply.
  { provider: "openrouter", dialect: { capField: "max_tokens", effortField: "reasoning", extra: ROUTING } },
  { provider: "openrouter", model: /anthropic\/|claude/i, dialect: { caching: "breakpoints" } },
  { provider: "anthropic", dialect: { api: "anthropic", mayFallBack: true, capField: "max_tokens" } },
  { provider: "gemini", dialect: { needsSignature: true } },
  { provider: "deepseek", dialect: { capField: "max_tokens", needsReasoningContent: true } },
  { provider: "ollama", dialect: { api: "ollama", mayFallBack: true, capField: "max_tokens" } },
  { model: /(mi[sx]|dev|code|magi|pix|mini)s?tral/i, dialect: { needsTurnAfterTools: true } },
];

export function dialectFor(choice: ModelChoice, facts: ModelFacts): Dialect {
  const plain: Dialect = {
    api: "chat",
    model: choice.model,
    maker: modelKey(choice),
    effort: choice.effort,
    effortField: "reasoning_effort",
    cap: Math.min(OUTPUT_CAP, facts.maxOutputTokens ?? Infinity),
    context: facts.contextTokens,
    mostContext: facts.mostContextTokens,
    images: facts.vision ?? true,
    asksForUsage: true,
    replaysReasoning: true,
  };
  const matching = RULES.filter(
    ({ provider = choice.provider, model }) => provider === choice.provider && (model?.test(choice.model) ?? true),
  );
  const dialect: Dialect = Object.assign(plain, ...matching.map((rule) => rule.dialect));
  const isCompressed = choice.provider === "openrouter" && (facts.contextTokens ?? Infinity) <= COMPRESSED_UP_TO;
  return isCompressed ? { ...dialect, extra: { ...dialect.extra, ...UNCOMPRESSED } } : dialect;
}

/** The cap counts against the context. It is whole while there is ample room, and then the reply's share. */
export function capWithin({ cap, context = Infinity }: Dialect, promptTokens: number): number {
  return 2 * promptTokens + cap <= context ? cap : Math.min(cap, Math.floor(context * REPLY_SHARE));
}
