import { sumBy } from "es-toolkit";
import type { Fault, FaultKind } from "./fault.ts";

export interface RetryPolicy {
  /** How long a request may go without a byte. Absent leaves it to the kind of endpoint. */
  readonly idleMs?: number;
  /** The first wait before a retry. Each later one doubles. */
  readonly backoffMs: number;
  readonly retries: number;
}

export const RETRY_POLICY: RetryPolicy = { backoffMs: 1000, retries: 4 };

/** A longer wait is a spent quota, which the user should hear of rather than sit through. */
const LONGEST_WAIT_MS = 120_000;

/** The most retries that each passing fault is worth. A stall has already cost minutes. */
const WORTH: Partial<Record<FaultKind, (retries: number) => number>> = {
  // Seven doublings outlast a limit by the minute.
  "rate-limit": (retries) => 2 * retries - 1,
  server: (retries) => retries,
  cut: (retries) => retries,
  stalled: (retries) => Math.min(retries, 2),
  unreachable: (retries) => Math.min(retries, 2),
};

/** How long to wait before the next attempt, or undefined to give up. `retriesMade` are those for this kind of fault. */
export function waitBeforeRetry(fault: Fault, retriesMade: number, policy: RetryPolicy): number | undefined {
  if (retriesMade >= (WORTH[fault.kind]?.(policy.retries) ?? 0)) return undefined;
  // The jitter keeps parallel sub-agents from returning together.
  const backoff = policy.backoffMs * 2 ** retriesMade * (1 - Math.random() / 4);
  // A short wait that was asked for and did not help is not worth the few retries that are left.
  const wait = Math.max(fault.details.retryAfterMs ?? 0, backoff);
  return wait > LONGEST_WAIT_MS ? undefined : Math.ceil(wait);
}

const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, mil: 1, s: 1000, m: 60_000, h: 3_600_000 };
const AMOUNT = /(\d+(?:\.\d+)?) ?(ms|mil|s|m|h)/g;
/** As in `"retryDelay":"41s"`, `retry in 41.35s`, `try again in 1m30s` and `retry after 60 seconds`. */
const IN_WORDS = /(?:retryDelay":"|(?:retry|try again) (?:in|after) )((?:\d[\d.]* ?[hms][a-z]*,? ?)+)/i;

/** From the headers or, since a browser is seldom shown those and Gemini sends none, from the body's JSON text. */
export function waitAskedFor(body: string, headers?: Headers): number | undefined {
  const secondsOrDate = headers?.get("retry-after") || /"retry[_-]after":"?([\d.]+)/i.exec(body)?.[1] || "none";
  const amounts = [...(IN_WORDS.exec(body)?.[1] ?? "").toLowerCase().matchAll(AMOUNT)];
  const wait = [
    Number(headers?.get("retry-after-ms") || "none"),
    Number(secondsOrDate) * 1000,
    Date.parse(secondsOrDate) - Date.now(),
    amounts.length > 0 ? sumBy(amounts, ([, amount, unit = ""]) => Number(amount) * (UNIT_MS[unit] ?? 0)) : Number.NaN,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
