import { attemptAsync } from "es-toolkit";
import { raceSignal } from "race-signal";
import { ACCESS } from "./access.ts";
import { explain } from "./advice.ts";
import { type ModelChoice, modelKey, type StatedFacts } from "./choice.ts";
import type { Dialect } from "./dialect.ts";
import { Fault } from "./fault.ts";
import { KnownFacts } from "./known-facts.ts";
import type { Model, ModelFacts, ModelRequest, Reply } from "./model.ts";
import { checkFits } from "./overflow.ts";
import { RETRY_POLICY, type RetryPolicy } from "./retry.ts";
import { isEmpty, RetryingRequest } from "./retrying-request.ts";

/** Makes no request, and loads no SDK, until the model is first used. Keep it: it remembers what the endpoint refused. */
export function connect(choice: ModelChoice & StatedFacts, overrides: Partial<RetryPolicy> = {}): Model {
  const policy = { ...RETRY_POLICY, ...overrides };
  const learned: Partial<Dialect> = {};
  const known = new KnownFacts(choice);
  let hasAnswered = false;
  let bills = ACCESS[choice.provider].mayBill ?? false;
  /** What an overflow showed the context to be. No request is held back for it, since the user may have raised it. */
  let shown: { readonly limit: number; readonly listed: number | undefined } | undefined;

  async function facts(): Promise<ModelFacts> {
    const listed = await known.get();
    const limit = shown && shown.listed === listed.contextTokens ? shown.limit : Infinity;
    const context = Math.min(limit, learned.context ?? listed.contextTokens ?? Infinity);
    return {
      ...listed,
      ...(context < Infinity && { contextTokens: context }),
      ...(learned.images === false && { vision: false }),
      ...(learned.mostImages && { maxImages: learned.mostImages }),
    };
  }

  async function isPriced(signal: AbortSignal): Promise<boolean> {
    if (bills || (await raceSignal(known.get(), signal)).price) return true;
    await known.complete(signal);
    signal.throwIfAborted();
    return (await known.get()).price !== undefined;
  }

  async function answer(retrying: RetryingRequest, signal: AbortSignal): Promise<Reply> {
    // Beside the request, so that a list which never comes holds up no turn.
    const meanwhile = new AbortController();
    const lookup = known.complete(meanwhile.signal);
    const [error, reply] = await attemptAsync<Reply, unknown>(() => retrying.answer(learned));
    meanwhile.abort();
    await lookup;
    // A local server may have loaded the model for this request, and only then knows its context.
    if (ACCESS[known.provider].isLocal && known.provider !== "ollama") known.outdate();
    // LM Studio can answer an overflow with nothing at all.
    if (reply ? isEmpty(reply) : error instanceof Fault && error.kind === "cut")
      checkFits(retrying.tokens, learned.context ?? (await raceSignal(known.get(), signal)).contextTokens, 1);
    if (!reply) throw error;
    Object.assign(learned, retrying.learned);
    return reply;
  }

  async function ask(request: ModelRequest): Promise<Reply> {
    const { signal, messages } = request;
    signal.throwIfAborted();
    const listed = await raceSignal(known.get(), signal);
    const endpoint = { ...choice, provider: known.provider };
    const retrying = new RetryingRequest(request, endpoint, listed, policy);
    try {
      const reply = await answer(retrying, signal);
      hasAnswered = true;
      bills = reply.usage?.cost !== undefined;
      if (shown && reply.promptTokens > shown.limit) shown = undefined;
      return reply;
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Fault)) throw error;
      // Whatever failed a first request probably kept the facts from us too, and an overflow leads users to change them.
      if (!hasAnswered || error.kind === "overflow") known.outdate();
      const { limit } = error.details;
      if (limit && ["overflow", "over-tier"].includes(error.kind)) shown = { limit, listed: listed.contextTokens };
      // With nothing earlier to leave out, a new conversation would be no shorter.
      const isFirst = error.kind === "overflow" && messages.every(({ role }) => role === "user");
      throw explain(isFirst ? new Fault("too-small", error.message) : error, endpoint, retrying.usage);
    }
  }

  return { id: choice.model, key: modelKey(choice), facts, isPriced, ask };
}
