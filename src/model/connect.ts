import { raceSignal } from "race-signal";
import { explain } from "./advice.ts";
import { type ModelChoice, modelKey, type StatedFacts } from "./choice.ts";
import { ACCESS, type Dialect } from "./dialect.ts";
import { KnownFacts } from "./known-facts.ts";
import type { Model, ModelFacts, ModelRequest, Reply } from "./model.ts";
import { RETRY_POLICY, type RetryPolicy } from "./retry.ts";
import { RetryingRequest } from "./retrying-request.ts";

/** Makes no request, and loads no SDK, until the model is first used. Keep it: it remembers what the endpoint refused. */
export function connect(choice: ModelChoice & StatedFacts, overrides: Partial<RetryPolicy> = {}): Model {
  const access = ACCESS[choice.provider];
  const policy = { ...RETRY_POLICY, idleMs: access?.idleMs ?? RETRY_POLICY.idleMs, ...overrides };
  const learned: Partial<Dialect> = {};
  const known = new KnownFacts(choice);
  let hasAnswered = false;
  let bills = access?.mayBill ?? false;

  async function facts(): Promise<ModelFacts> {
    return {
      ...(await known.get()),
      ...(choice.price && { price: choice.price }),
      ...(learned.images === false && { vision: false }),
    };
  }

  async function isPriced(signal: AbortSignal): Promise<boolean> {
    if (bills || (await raceSignal(facts(), signal)).price) return true;
    await known.complete(signal);
    signal.throwIfAborted();
    return (await facts()).price !== undefined;
  }

  async function ask(request: ModelRequest): Promise<Reply> {
    request.signal.throwIfAborted();
    const retrying = new RetryingRequest(request, choice, await raceSignal(facts(), request.signal), policy);
    // Beside the request, so that a list which never comes holds up no turn.
    const meanwhile = new AbortController();
    void known.complete(meanwhile.signal);
    try {
      const reply = await retrying.answer(learned);
      Object.assign(learned, retrying.learned);
      hasAnswered = true;
      bills = reply.usage?.cost !== undefined;
      return reply;
    } catch (error) {
      request.signal.throwIfAborted();
      // Whatever failed this request probably kept the facts from us too.
      if (!hasAnswered) known.outdate();
      throw explain(error, choice, retrying.usage);
    } finally {
      meanwhile.abort();
    }
  }

  return { id: choice.model, key: modelKey(choice), facts, isPriced, ask };
}
