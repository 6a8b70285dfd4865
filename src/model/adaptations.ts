import type { Dialect } from "./dialect.ts";
import type { Fault } from "./fault.ts";

/** A refusal that a reworded request can get past. A gateway's address does not say which model's rules apply. */
export interface Adaptation {
  readonly refusal: RegExp;
  readonly when: (dialect: Dialect, hasImages: boolean) => boolean;
  readonly change: Partial<Dialect>;
  /** Shown to the user as the reason for the retry. */
  readonly reason: string;
  /** The fault lay with this request and not with the model, so the change is not remembered. */
  readonly once?: boolean;
}

const NAMES_RESPONSES = /v1\/responses/;
const NOT_TAKEN = "(unsupported|not (supported|permitted|allowed)|unknown|unrecognized|extra_forbidden)";
const REWORDED = "The endpoint needs the request in another form";

function effortOnChat({ api, chatEffort, effort }: Dialect): string | undefined {
  return api === "chat" ? (chatEffort ?? effort ?? "omitted") : undefined;
}

const WITHOUT_IMAGES = {
  when: (dialect: Dialect, hasImages: boolean) => dialect.images && hasImages,
  change: { images: false },
  reason: "The model refused an image, so it gets the text alone",
};

const ADAPTATIONS: readonly Adaptation[] = [
  { refusal: /image.{0,80}(too large|too many|exceed|corrupt)|too many images/is, ...WITHOUT_IMAGES, once: true },
  { refusal: /image|vision|multi-?modal|mmproj/i, ...WITHOUT_IMAGES },
  // On Chat Completions, OpenAI's models take tools with no effort given, or only with "none", or not at all.
  {
    refusal: NAMES_RESPONSES,
    when: (dialect) => !["omitted", "none", undefined].includes(effortOnChat(dialect)),
    change: { chatEffort: "omitted" },
    reason: "This endpoint takes no reasoning effort together with tools, so the setting is left out",
  },
  {
    refusal: NAMES_RESPONSES,
    when: (dialect) => effortOnChat(dialect) === "omitted",
    change: { chatEffort: "none" },
    reason: "This endpoint takes tools only with reasoning turned off",
  },
  {
    refusal: /v1\/responses|reasoning_effort.*'none'|'none'.*reasoning_effort/s,
    when: (dialect) => effortOnChat(dialect) === "none",
    change: { api: "responses" },
    reason: "This model takes tools only on the Responses API",
  },
  {
    refusal: /max_completion_tokens/,
    when: ({ capField }) => capField === "max_tokens",
    change: { capField: "max_completion_tokens" },
    reason: REWORDED,
  },
  {
    refusal: /max_(completion_|output_)?tokens/,
    when: ({ capField }) => capField !== undefined,
    change: { capField: undefined },
    reason: REWORDED,
  },
  {
    refusal: /stream_options/,
    when: (dialect) => dialect.asksForUsage,
    change: { asksForUsage: false },
    reason: REWORDED,
  },
  {
    refusal: /missing.*thought[_ ]signature/is,
    when: (dialect) => !dialect.needsSignature,
    change: { needsSignature: true },
    reason: REWORDED,
  },
  {
    refusal: /reasoning_content.*(passed back|missing)|missing.*reasoning_content/is,
    when: (dialect) => !dialect.needsReasoningContent,
    change: { needsReasoningContent: true },
    reason: REWORDED,
  },
  {
    refusal: new RegExp(
      `encrypted.content|(invalid|corrupted).{0,12}signature|messages.*reasoning.*${NOT_TAKEN}|${NOT_TAKEN}.*messages.*reasoning`,
      "is",
    ),
    when: (dialect) => dialect.replaysReasoning,
    change: { replaysReasoning: false },
    reason: "The endpoint refused the model's earlier reasoning, so that is left out",
  },
  {
    refusal: /role 'user' after role 'tool'|roles must alternate/i,
    when: (dialect) => !dialect.needsTurnAfterTools,
    change: { needsTurnAfterTools: true },
    reason: REWORDED,
  },
  // Servers word the refusal of an image in any way at all. If the guess is wrong, the retry fails and is forgotten.
  { refusal: /./, ...WITHOUT_IMAGES },
];

/** Each adaptation rules out its own `when`, so a request is reworded only a few times. */
export function adaptationFor(fault: Fault, dialect: Dialect, hasImages: boolean): Adaptation | undefined {
  const isRefusal = fault.kind === "refused" || (fault.kind === "server" && /image|vision/i.test(fault.message));
  if (!isRefusal) return undefined;
  return ADAPTATIONS.find(({ refusal, when }) => refusal.test(fault.message) && when(dialect, hasImages));
}
