import { UPSTREAM_UNREACHABLE } from "./included.ts";
import { amountAt, at, textAt } from "./json.ts";
import { waitAskedFor } from "./retry.ts";

export type FaultKind =
  | "bad-address"
  | "malformed-key"
  | "key"
  | "forbidden"
  | "credit"
  | "cross-origin"
  | "not-running"
  | "unreachable"
  | "relay"
  | "redirect"
  | "not-an-api"
  | "unknown-model"
  | "no-tools"
  | "rate-limit"
  | "daily-limit"
  | "memory"
  | "bad-call"
  | "server"
  | "cut"
  | "stalled"
  | "length"
  | "overflow"
  | "too-small"
  | "over-tier"
  | "filtered"
  | "refused";

interface Details {
  readonly retryAfterMs?: number;
  readonly code?: string;
  /** For an overflow: how many tokens the endpoint turned out to take. */
  readonly limit?: number;
}

/** One attempt's failure. Its message is the endpoint's own words, which may hold the key: advice.ts makes it fit to show. */
export class Fault extends Error {
  constructor(
    readonly kind: FaultKind,
    said = "",
    readonly details: Details = {},
  ) {
    super(said);
  }
}

const OVERFLOW =
  /context_length_exceeded|exceeds the context window|maximum context length|prompt is too long|input token count|available context size|greater than the context length|exceed context limit|request too large|request_too_large|context size has been exceeded|context length of only|(longer than|exceeds) the context length|no user query found/i;
const LIMIT = /(?:context (?:length|size|window)[ (]+(?:is |of |only )*|\bLimit )(\d{3,})|(\d{3,}) maximum/;

/** The first match decides. Words come before bare statuses, since providers use one status for several causes. */
const SIGNS: readonly { kind: FaultKind; status?: RegExp; words?: RegExp }[] = [
  { kind: "relay", words: new RegExp(UPSTREAM_UNREACHABLE) },
  { kind: "redirect", status: /^3/ },
  // OpenRouter holds credit back for the requests that have yet to be settled.
  { kind: "rate-limit", status: /402/, words: /in_flight_budget/ },
  { kind: "credit", status: /402/ },
  {
    kind: "credit",
    words:
      /insufficient_quota|credit_balance|credit balance is too low|insufficient (balance|credits)|key limit exceeded/i,
  },
  { kind: "key", status: /401/ },
  { kind: "key", words: /invalid_api_key|api[ _]key[ _](not valid|invalid|expired)|valid api key/i },
  { kind: "over-tier", words: /request too large.*(TPM|per min)/i },
  { kind: "overflow", words: /request too large/i },
  { kind: "daily-limit", status: /429/, words: /PerDay|models-per-day/ },
  { kind: "rate-limit", status: /429/ },
  { kind: "overflow", words: OVERFLOW },
  { kind: "overflow", status: /413/ },
  { kind: "rate-limit", words: /rate_limit/i },
  { kind: "memory", words: /requires more system memory|out of memory|unable to allocate/i },
  { kind: "bad-call", words: /(error parsing|failed to parse) tool call|XML syntax error/i },
  { kind: "filtered", words: /content_filter|content_policy|moderation/i },
  { kind: "no-tools", words: /enable-auto-tool-choice|not support tools|support tool use|--jinja/i },
  // llama.cpp refuses an image with a 500, and OpenRouter with a 404.
  { kind: "refused", words: /image input|mmproj|v1\/responses/i },
  { kind: "forbidden", status: /403/ },
  {
    kind: "unknown-model",
    status: /400|404|422/,
    words:
      /model_not_found|DeploymentNotFound|not a valid model|(invalid|unknown) model|model.{0,80}(not found|not exist)|no models loaded/i,
  },
  { kind: "unknown-model", status: /404/, words: /model|no endpoints/i },
  { kind: "not-an-api", status: /404|405/ },
  { kind: "server", status: /408|409|^5/ },
  { kind: "refused", status: /^4/ },
  { kind: "refused", words: /invalid_request|invalid_prompt|invalid_image/ },
];

/** Reads an error body, which came with a status or, lacking one, in mid-stream. */
export function faultFrom(body: unknown, status?: number, headers?: Headers): Fault {
  // Gemini wraps its errors in an array.
  const whole: unknown = Array.isArray(body) ? body[0] : body;
  const error = at(whole, "error") ?? whole;
  const code = String(status ?? amountAt(error, "code", "status") ?? "");
  const evidence = JSON.stringify(error) ?? "";
  const sign = SIGNS.find(({ status, words }) => (status?.test(code) ?? true) && (words?.test(evidence) ?? true));
  const said = [code, wordsOf(error)].filter(Boolean).join(" ");
  const [, after, before] = LIMIT.exec(said) ?? [];
  return new Fault(sign?.kind ?? "server", said, {
    retryAfterMs: waitAskedFor(evidence, headers),
    code: textAt(error, "code"),
    limit: Number(after ?? before) || undefined,
  });
}

function wordsOf(error: unknown): string {
  if (typeof error === "string") return error.trimStart().startsWith("<") ? "" : error;
  const message = textAt(error, "message") || textAt(error, "detail") || (JSON.stringify(error) ?? "");
  const parameter = textAt(error, "param");
  // OpenRouter's own message is often just "Provider returned error", with the cause in `raw`.
  return [message, parameter && `(${parameter})`, textAt(error, "metadata.raw")].filter(Boolean).join(" ");
}
