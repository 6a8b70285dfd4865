import { type Effort, type ModelChoice, modelKey, type ProviderId } from "./choice.ts";
import type { ModelFacts } from "./model.ts";

/** How to reach an endpoint, whatever the model. */
interface Access {
  readonly headers?: Readonly<Record<string, string>>;
  /** A header that must carry the key, besides Authorization. */
  readonly keyHeader?: string;
  readonly listPath?: string;
  /** What the list puts before each id. */
  readonly idPrefix?: string;
  /** Longer where a model can think, or read its prompt, without sending a byte. */
  readonly idleMs?: number;
  /** A reply may say what it cost, even where no price is listed. */
  readonly mayBill?: true;
}

/** Node's fetch gives up by itself after five silent minutes. */
const PATIENT_MS = 290_000;

export const ACCESS: Readonly<Partial<Record<ProviderId, Access>>> = {
  openrouter: { headers: { "x-openrouter-title": "Crossfoot" }, mayBill: true },
  openai: { idleMs: PATIENT_MS },
  azure: { idleMs: PATIENT_MS },
  anthropic: {
    headers: { "anthropic-version": "2023-06-01", "anthropic-dangerous-direct-browser-access": "true" },
    keyHeader: "x-api-key",
    listPath: "models?limit=1000",
    idleMs: PATIENT_MS,
  },
  gemini: { idPrefix: "models/", idleMs: PATIENT_MS },
  ollama: { idleMs: PATIENT_MS },
  lmstudio: { idleMs: PATIENT_MS },
  custom: { mayBill: true },
};

/** How to word a request for one model. It starts from the tables below, and adaptations.ts corrects it. */
export interface Dialect {
  readonly api: "chat" | "responses";
  readonly model: string;
  /** Marks the reasoning that this model makes, so that no other is sent it. */
  readonly maker: string;
  readonly effort: Effort | undefined;
  /** Overrides the effort on Chat Completions, where some models take none together with tools. */
  readonly chatEffort?: "omitted" | "none";
  readonly effortField: "reasoning_effort" | "reasoning";
  /** Absent sends no cap: a server that adds it to the prompt would refuse requests that fit. */
  readonly capField?: "max_tokens" | "max_completion_tokens";
  readonly cap: number;
  readonly images: boolean;
  readonly asksForUsage: boolean;
  readonly replaysReasoning: boolean;
  /** The first call of each assistant message needs a thought signature. */
  readonly needsSignature?: boolean;
  /** Every assistant message needs `reasoning_content`. */
  readonly needsReasoningContent?: boolean;
  /** A user message may not directly follow a tool message. */
  readonly needsTurnAfterTools?: boolean;
  /** Further fields of the request. */
  readonly extra?: Readonly<Record<string, unknown>>;
}

const OUTPUT_CAP = 32_000;

interface Rule {
  readonly provider?: ProviderId;
  readonly model?: RegExp;
  readonly dialect: Partial<Dialect>;
}

/** Keeps this process's requests with one of OpenRouter's upstreams, whose cache is then warm. */
const session = { session_id: crypto.getRandomValues(new Uint32Array(3)).join("-") };

/** Every rule that matches applies, in this order. */
const RULES: readonly Rule[] = [
  { provider: "openai", dialect: { api: "responses", capField: "max_completion_tokens" } },
  { provider: "azure", dialect: { capField: "max_completion_tokens" } },
  // Without a cap, OpenRouter demands credit for the model's longest possible reply.
  { provider: "openrouter", dialect: { capField: "max_tokens", effortField: "reasoning", extra: session } },
  {
    provider: "openrouter",
    model: /anthropic\/|claude/i,
    dialect: { extra: { ...session, cache_control: { type: "ephemeral" } } },
  },
  { provider: "anthropic", dialect: { capField: "max_tokens" } },
  { provider: "gemini", dialect: { needsSignature: true } },
  { provider: "deepseek", dialect: { needsReasoningContent: true } },
  { provider: "ollama", dialect: { capField: "max_tokens" } },
  { model: /(mi[sx]|dev|code|magi|pix|mini)s?tral/i, dialect: { needsTurnAfterTools: true } },
];

export function dialectFor(choice: ModelChoice, facts: ModelFacts): Dialect {
  const plain: Dialect = {
    api: "chat",
    model: choice.model,
    maker: modelKey(choice),
    effort: choice.effort,
    effortField: "reasoning_effort",
    // The cap counts against the context, so it must leave most of that to the prompt.
    cap: Math.min(OUTPUT_CAP, facts.maxOutputTokens ?? Infinity, Math.floor((facts.contextTokens ?? Infinity) / 4)),
    images: facts.vision ?? true,
    asksForUsage: true,
    replaysReasoning: true,
  };
  const matching = RULES.filter(
    ({ provider = choice.provider, model }) => provider === choice.provider && (model?.test(choice.model) ?? true),
  );
  return Object.assign(plain, ...matching.map((rule) => rule.dialect));
}
