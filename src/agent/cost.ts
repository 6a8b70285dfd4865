import type { Entry } from "./entries.ts";
import { Pause } from "./halt.ts";
import type { Transcript } from "./transcript.ts";

/** A check on what has been spent from now on, by every thread. So each Continue may spend the cap afresh. */
export function spendingCheck(transcript: Transcript, capOf: () => number | undefined): () => void {
  const start = transcript.entries.get().length;
  let warned = false;
  return () => {
    const cap = capOf();
    if (cap === undefined) return;
    const { dollars, unpricedRequests } = costOf(transcript.entries.get().slice(start));
    if (dollars >= cap)
      throw new Pause(`The run has spent ${formatDollars(dollars)}, which reaches the cap of ${formatDollars(cap)}.`);
    if (unpricedRequests === 0 || warned) return;
    warned = true;
    transcript.add("notice", {
      tone: "warning",
      text: "The endpoint gives no price for this model, so the spending cap cannot count its requests.",
    });
  };
}

export interface Cost {
  readonly requests: number;
  readonly inputTokens: number;
  readonly cachedTokens: number;
  readonly outputTokens: number;
  /** US dollars, for the requests whose price is known. */
  readonly dollars: number;
  readonly unpricedRequests: number;
  /** Requests for which the endpoint reported no tokens. */
  readonly unmeteredRequests: number;
}

/** The cost of the model requests among these entries. Filter by `run` or `thread` first. */
export function costOf(entries: readonly Entry[]): Cost {
  const usages = entries.flatMap((entry) =>
    entry.kind === "reply" || entry.kind === "compaction" ? [entry.usage] : [],
  );
  const sum = (key: "inputTokens" | "cachedTokens" | "outputTokens" | "cost") =>
    usages.reduce((total, usage) => total + (usage?.[key] ?? 0), 0);
  return {
    requests: usages.length,
    inputTokens: sum("inputTokens"),
    cachedTokens: sum("cachedTokens"),
    outputTokens: sum("outputTokens"),
    dollars: sum("cost"),
    unpricedRequests: usages.filter((usage) => usage?.cost === undefined).length,
    unmeteredRequests: usages.filter((usage) => usage === undefined).length,
  };
}

export const formatDollars = (dollars: number): string => `$${dollars.toFixed(dollars > 0 && dollars < 0.1 ? 4 : 2)}`;

/** As in "12,400 tokens in (9,000 cached), 310 out, $0.0213". What is unknown is never shown as zero. */
export function describeCost(cost: Cost): string {
  if (cost.requests === 0) return "no model requests";
  if (cost.unmeteredRequests === cost.requests) return "tokens not reported, price unknown";
  const count = (tokens: number) => tokens.toLocaleString("en-US");
  const cached = cost.cachedTokens > 0 ? ` (${count(cost.cachedTokens)} cached)` : "";
  const tokens = `${cost.unmeteredRequests > 0 ? "at least " : ""}${count(cost.inputTokens)} tokens in${cached}, ${count(cost.outputTokens)} out`;
  if (cost.unpricedRequests === cost.requests) return `${tokens}, price unknown`;
  return `${tokens}, ${formatDollars(cost.dollars)}${cost.unpricedRequests > 0 ? " and more at an unknown price" : ""}`;
}
