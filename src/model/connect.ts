import { raceSignal } from "race-signal";
import { explain } from "./advice.ts";
import { factsOf } from "./catalog.ts";
import type { ModelChoice } from "./choice.ts";
import { ACCESS, type Dialect } from "./dialect.ts";
import type { Model, ModelFacts, ModelRequest, Reply } from "./model.ts";
import { RETRY_POLICY, type RetryPolicy } from "./retry.ts";
import { RetryingRequest } from "./retrying-request.ts";

/** Makes no request, and loads no SDK, until the model is first used. Keep it: it remembers what the endpoint refused. */
export function connect(choice: ModelChoice, overrides: Partial<RetryPolicy> = {}): Model {
  const policy = { ...RETRY_POLICY, idleMs: ACCESS[choice.provider]?.idleMs ?? RETRY_POLICY.idleMs, ...overrides };
  const learned: Partial<Dialect> = {};
  let lookup: Promise<ModelFacts> | undefined;
  let hasAnswered = false;

  async function facts(): Promise<ModelFacts> {
    lookup ??= factsOf(choice);
    return { ...(await lookup), ...(learned.images === false && { vision: false }) };
  }

  async function ask(request: ModelRequest): Promise<Reply> {
    request.signal.throwIfAborted();
    const retrying = new RetryingRequest(request, choice, await raceSignal(facts(), request.signal), policy);
    try {
      const reply = await retrying.answer(learned);
      Object.assign(learned, retrying.learned);
      hasAnswered = true;
      return reply;
    } catch (error) {
      request.signal.throwIfAborted();
      // Whatever failed this request probably kept the facts from us too.
      if (!hasAnswered) lookup = undefined;
      throw explain(error, choice, retrying.usage);
    }
  }

  return { id: choice.model, facts, ask };
}
