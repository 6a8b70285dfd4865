import { type Dialect, REPLY_SHARE } from "./dialect.ts";
import type { Fault, FaultKind } from "./fault.ts";
import { countImages } from "./history.ts";
import { LEAST_CONTEXT, type Message } from "./model.ts";

/** A request that was refused, as it was sent. */
export interface Refused {
  readonly fault: Fault;
  readonly dialect: Dialect;
  readonly messages: readonly Message[];
  /** Our estimate of the prompt. */
  readonly tokens: number;
}

/** A refusal that a reworded request can get past. A gateway's address does not say which model's rules apply. */
interface Adaptation {
  /** By default, a refusal for no cause that is known. */
  readonly kinds?: readonly FaultKind[];
  readonly refusal?: RegExp;
  /** Falsy where it does not apply. A change rules itself out, so a request is reworded only a few times. */
  readonly change: (refused: Refused) => Partial<Dialect> | false | undefined;
  /** Shown to the user as the reason for the retry. */
  readonly reason: string;
  /** The fault lay with this request and not with the model, so the change is not remembered. */
  readonly once?: true;
  /** The user gets less than they chose, so the reason stays in the conversation. */
  readonly warns?: true;
}

const NOT_TAKEN = "(unsupported|not (supported|permitted|allowed)|unknown|unrecognized|extra_forbidden)";
const WANTS_RESPONSES = /v1\/responses|OperationNotSupported/;
const REWORDED = "The endpoint needs the request in another form";
/** No useful reply fits in fewer tokens. */
const LEAST_CAP = 1024;

/** The limit that a refusal names is the largest of its numbers below what we sent. */
function limitBelow(sent: number, least: number, { message }: Fault): number | undefined {
  const numbers = (message.match(/\d+/g) ?? []).map(Number).filter((number) => number < sent && number >= least);
  return numbers.length > 0 ? Math.max(...numbers) : undefined;
}

function lowerCap({ fault, dialect }: Refused): Partial<Dialect> | undefined {
  const cap = dialect.capField && limitBelow(dialect.cap, LEAST_CAP, fault);
  return cap ? { cap } : undefined;
}

const withoutImages = ({ messages }: Refused) => countImages(messages) > 0 && { images: false };
const TEXT_ALONE = "The endpoint refused an image, so the model gets the text alone";

const OF_IMAGES: readonly Adaptation[] = [
  {
    refusal: /at most [1-9]\d* image|number of images|too many images|up to \d+ images|\d+ images? per/i,
    change({ fault, messages }) {
      const sent = countImages(messages);
      return sent > 1 && { mostImages: limitBelow(sent, 1, fault) ?? Math.floor(sent / 2) };
    },
    reason: "The endpoint takes fewer images at a time",
  },
  { refusal: /image.{0,80}(too large|exceed|corrupt)/is, change: withoutImages, reason: TEXT_ALONE, once: true },
  {
    refusal: /image|vision|multi-?modal|mmproj/i,
    change: (refused) => !refused.dialect.hasSeen && withoutImages(refused),
    reason: TEXT_ALONE,
  },
];

const OF_API: readonly Adaptation[] = [
  {
    kinds: ["not-an-api"],
    change: ({ dialect }) => dialect.mayFallBack && { api: "chat", mayFallBack: false, lacksResponses: true },
    reason: REWORDED,
  },
  {
    kinds: ["refused", "unknown-model"],
    refusal:
      /OperationNotSupported|operation is unsupported|responses api.{0,40}(not |only)|model.{0,60}not supported/i,
    change: ({ dialect: { api, mayFallBack } }) =>
      api === "responses" && mayFallBack && { api: "chat", mayFallBack: false, lacksResponses: true },
    reason: "This model is not on the Responses API",
  },
  // On Chat Completions, OpenAI's models take tools with no effort given, or only with "none", or not at all.
  {
    refusal: WANTS_RESPONSES,
    change: ({ dialect }) =>
      dialect.api === "chat" && !dialect.lacksResponses && { api: "responses", mayFallBack: true },
    reason: "This model reasons with tools only on the Responses API",
  },
  {
    refusal: /v1\/responses/,
    change: ({ dialect: { api, effort } }) => api === "chat" && effort && effort !== "none" && { effort: undefined },
    reason: "This endpoint takes no reasoning effort together with tools, so the setting is left out",
    warns: true,
  },
  {
    refusal: /v1\/responses/,
    change: ({ dialect: { api, effort } }) => api === "chat" && effort === undefined && { effort: "none" },
    reason: "This endpoint has no Responses API, and takes tools only with the model's reasoning turned off",
    warns: true,
  },
];

const OF_SIZE: readonly Adaptation[] = [
  {
    kinds: ["overflow"],
    change: ({ dialect: { api, context = Infinity, mostContext = 0 } }) =>
      api === "ollama" && context < mostContext && { context: Math.min(2 * context, mostContext) },
    reason: "The request needs a larger context, so the model is loaded with one",
  },
  {
    // The cap counts against the limit, and may be all that is over it.
    kinds: ["overflow", "over-tier"],
    change({ fault, dialect, tokens }) {
      const { limit = 0 } = fault.details;
      const cap = Math.floor(REPLY_SHARE * limit);
      return dialect.capField && cap < dialect.cap && tokens + cap < limit && { cap };
    },
    reason: "The endpoint has room only for a shorter reply",
  },
  {
    kinds: ["memory"],
    change: ({ dialect: { context = 0, mostContext } }) =>
      mostContext !== undefined &&
      context >= 2 * LEAST_CONTEXT && { context: Math.floor(context / 2), mostContext: Math.floor(context / 2) },
    reason: "The model does not fit in memory, so it is loaded with half the context",
    warns: true,
  },
  {
    kinds: ["credit"],
    refusal: /can only afford/,
    change: lowerCap,
    reason: "The credit that is left covers only a shorter reply",
    once: true,
  },
  { refusal: /max_(completion_|output_)?tokens/, change: lowerCap, reason: REWORDED },
  {
    refusal: /max_completion_tokens/,
    change: ({ dialect }) => dialect.capField === "max_tokens" && { capField: "max_completion_tokens" },
    reason: REWORDED,
  },
  {
    refusal: /max_(completion_|output_)?tokens/,
    change: ({ dialect }) => dialect.capField && dialect.api !== "anthropic" && { capField: undefined },
    reason: REWORDED,
  },
];

const OF_REASONING: readonly Adaptation[] = [
  {
    refusal: /adaptive|effort|output_config/i,
    change: ({ dialect: { api, effort, effortField } }) =>
      api === "anthropic" && effort && effortField !== "budget" && { effortField: "budget" },
    reason: REWORDED,
  },
  {
    refusal: /not support thinking|think value/,
    change: ({ dialect }) => dialect.effort && { effort: undefined },
    reason: "This model takes no reasoning effort, so the setting is left out",
    warns: true,
  },
  {
    refusal: /missing.*thought[_ ]signature/is,
    change: ({ dialect }) => !dialect.needsSignature && { needsSignature: true },
    reason: REWORDED,
  },
  {
    refusal: /reasoning_content.*(passed back|missing)|missing.*reasoning_content/is,
    change: ({ dialect }) => !dialect.needsReasoningContent && { needsReasoningContent: true },
    reason: REWORDED,
  },
  {
    refusal: /(invalid|corrupted).{0,12}signature|thinking.{0,80}cannot be modified/is,
    change({ dialect, messages }) {
      const sent = messages.flatMap((message) => (message.role === "assistant" && message.reasoning) || []);
      return sent.length > 0 && { staleReasoning: new Set([...(dialect.staleReasoning ?? []), ...sent]) };
    },
    reason: "The endpoint refused the model's earlier reasoning, so that is left out",
  },
  {
    refusal: new RegExp(`encrypted.content|messages.*reasoning.*${NOT_TAKEN}|${NOT_TAKEN}.*messages.*reasoning`, "is"),
    change: ({ dialect }) => dialect.replaysReasoning && { replaysReasoning: false },
    reason: "The endpoint refused the model's earlier reasoning, so that is left out",
  },
];

const ADAPTATIONS: readonly Adaptation[] = [
  ...OF_IMAGES,
  ...OF_API,
  ...OF_SIZE,
  ...OF_REASONING,
  {
    refusal: /stream_options/,
    change: ({ dialect }) => dialect.asksForUsage && { asksForUsage: false },
    reason: REWORDED,
  },
  {
    refusal: /prompt_cache_key|cache_control/,
    change: ({ dialect }) => dialect.caching && { caching: undefined },
    reason: REWORDED,
  },
  {
    refusal: /role 'user' after role 'tool'|roles must alternate/i,
    change: ({ dialect }) => !dialect.needsTurnAfterTools && { needsTurnAfterTools: true },
    reason: REWORDED,
  },
  // Servers word the refusal of an image in any way at all, and passing faults too. So nothing is learned from a guess.
  {
    change: ({ dialect, messages }) => countImages(messages) > 0 && !dialect.wasRepeated && { wasRepeated: true },
    reason: "The endpoint refused the request",
    once: true,
  },
  { change: withoutImages, reason: TEXT_ALONE, once: true },
];

export function adaptationFor(refused: Refused) {
  const { fault } = refused;
  const kind = fault.kind === "server" && /image|vision/i.test(fault.message) ? "refused" : fault.kind;
  const words = `${fault.message} ${fault.details.code ?? ""}`;
  for (const { kinds = ["refused"], refusal, change: changeFor, ...about } of ADAPTATIONS) {
    const change = kinds.includes(kind) && (refusal?.test(words) ?? true) && changeFor(refused);
    if (change) return { change, ...about };
  }
  return undefined;
}
