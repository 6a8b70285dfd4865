import type { Fault, FaultKind } from "./fault.ts";

export interface RetryPolicy {
  /** How long a request may go without a byte. */
  readonly idleMs: number;
  /** The first wait before a retry. Each later one doubles. */
  readonly backoffMs: number;
  readonly retries: number;
}

export const RETRY_POLICY: RetryPolicy = { idleMs: 120_000, backoffMs: 1000, retries: 4 };

/** A longer wait is a spent quota, which the user should hear of rather than sit through. */
const LONGEST_WAIT_MS = 120_000;

/** The most retries that each passing fault is worth. A stall has already cost minutes. */
const WORTH: Partial<Record<FaultKind, number>> = {
  "rate-limit": Infinity,
  server: Infinity,
  cut: Infinity,
  stalled: 2,
  unreachable: 2,
};

/** How long to wait before the next attempt, or undefined to give up. */
export function waitBeforeRetry(fault: Fault, retriesMade: number, policy: RetryPolicy): number | undefined {
  if (retriesMade >= Math.min(policy.retries, WORTH[fault.kind] ?? 0)) return undefined;
  // The jitter keeps parallel sub-agents from returning together.
  const wait = fault.retryAfterMs ?? policy.backoffMs * 2 ** retriesMade * (1 - Math.random() / 4);
  return wait > LONGEST_WAIT_MS ? undefined : Math.ceil(wait);
}
