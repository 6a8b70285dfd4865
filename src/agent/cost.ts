import { sum, sumBy } from "es-toolkit";
import type { Model, Usage } from "../model/model.ts";
import { listedCost } from "../model/usage.ts";
import { type Entry, entriesOf, MAIN_THREAD, type ReplyEntry } from "./entries.ts";
import { Pause, Unpriced } from "./halt.ts";
import type { Agent, Run } from "./run.ts";
import type { Transcript } from "./transcript.ts";

export type Bill = Pick<ReplyEntry, "usage" | "estimate">;

export interface Caps {
  readonly spendingCap?: number;
  readonly tokenCap?: number;
}

const requestsIn = (entries: readonly Entry[]) =>
  entries.filter((entry) => entry.kind === "reply" || entry.kind === "compaction");

export const formatCount = (tokens: number): string => tokens.toLocaleString("en-US");

function unpriced({ id, key }: Model, cap: number): Unpriced {
  const remedy =
    "document" in globalThis
      ? "Enter its price, or a cap in tokens. Both are in Settings."
      : "Give its price with --price (or --subagent-price), or a cap in tokens with --token-cap.";
  return new Unpriced(
    `The endpoint gives no price for ${id}, so the cap of ${formatDollars(cap)} cannot count it. ${remedy}`,
    { id, key },
  );
}

/** A check on what has been spent from now on, by every thread. So each Continue may spend the cap afresh. */
export function spendingCheck(transcript: Transcript, capsOf: () => Caps): Run["checkSpending"] {
  const start = transcript.entries.get().length;
  const models = new Map<string | undefined, Model>();
  const spent = () =>
    requestsIn(transcript.entries.get().slice(start)).flatMap(({ model, usage, estimate }) => {
      const tokens = usage ?? estimate;
      return tokens ? { model: models.get(model), tokens } : [];
    });
  // A price that came late also covers the requests before it.
  const dollarsOf = async ({ model, tokens }: ReturnType<typeof spent>[number]) => {
    if (tokens.cost !== undefined) return tokens.cost;
    const price = (await model?.facts())?.price;
    return price ? listedCost(tokens, price) : 0;
  };

  return async (model, signal) => {
    models.set(model.id, model);
    const { spendingCap, tokenCap } = capsOf();
    const used = sumBy(spent(), ({ tokens }) => tokens.inputTokens + tokens.outputTokens);
    if (tokenCap !== undefined && used >= tokenCap)
      throw new Pause(
        `The run has used ${formatCount(used)} tokens, which reaches the cap of ${formatCount(tokenCap)}.`,
      );
    if (spendingCap === undefined) return;
    if (!(await model.isPriced(signal)) && tokenCap === undefined) throw unpriced(model, spendingCap);
    const dollars = sum(await Promise.all(spent().map(dollarsOf)));
    if (dollars >= spendingCap)
      throw new Pause(
        `The run has spent ${formatDollars(dollars)}, which reaches the cap of ${formatDollars(spendingCap)}.`,
      );
  };
}

/** Records what was paid for requests that led to no reply or notes. */
export function enterBill({ transcript }: Run, { model, thread }: Agent, { usage, estimate }: Bill): void {
  if (usage ?? estimate)
    transcript.add("reply", { text: "", withheld: true, failed: true, model: model.id, usage, estimate }, thread);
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
  const usages = requestsIn(entries).map(({ usage }) => usage);
  const total = (key: keyof Usage) => sumBy(usages, (usage) => usage?.[key] ?? 0);
  return {
    requests: usages.length,
    inputTokens: total("inputTokens"),
    cachedTokens: total("cachedTokens"),
    outputTokens: total("outputTokens"),
    dollars: total("cost"),
    unpricedRequests: usages.filter((usage) => usage?.cost === undefined).length,
    unmeteredRequests: usages.filter((usage) => usage === undefined).length,
  };
}

/** How full the main agent's context was at its last request. */
export const contextUseOf = (entries: readonly Entry[]): ReplyEntry["context"] =>
  entriesOf(entries, "reply").findLast(({ thread, context }) => thread === MAIN_THREAD && context)?.context;

export const describeContextUse = ({ used, size }: NonNullable<ReplyEntry["context"]>): string =>
  size
    ? `${formatCount(used)} of ${formatCount(size)} tokens`
    : `${formatCount(used)} tokens, of a size that is not known`;

export const formatDollars = (dollars: number): string => `$${dollars.toFixed(dollars > 0 && dollars < 0.1 ? 4 : 2)}`;

/** As in "12,400 tokens in (9,000 cached), 310 out, $0.0213". What is unknown is never shown as zero. */
export function describeCost(cost: Cost): string {
  if (cost.requests === 0) return "no model requests";
  if (cost.unmeteredRequests === cost.requests) return "tokens not reported, price unknown";
  const cached = cost.cachedTokens > 0 ? ` (${formatCount(cost.cachedTokens)} cached)` : "";
  const tokens = `${cost.unmeteredRequests > 0 ? "at least " : ""}${formatCount(cost.inputTokens)} tokens in${cached}, ${formatCount(cost.outputTokens)} out`;
  if (cost.unpricedRequests === cost.requests) return `${tokens}, price unknown`;
  return `${tokens}, ${formatDollars(cost.dollars)}${cost.unpricedRequests > 0 ? " and more at an unknown price" : ""}`;
}
