import { isUndefined, memoize, omitBy } from "es-toolkit";
import type { JsonObject } from "../base/json.ts";
import { ACCESS } from "./access.ts";
import type { Endpoint, ModelChoice, ProviderId } from "./choice.ts";
import { listRoute } from "./endpoint.ts";
import { Fault } from "./fault.ts";
import { amountAt, flagAt, includesAt, objectsAt, textAt } from "./json.ts";
import { type Ask, DETAILS, recognise } from "./local-servers.ts";
import type { ModelFacts } from "./model.ts";
import { fetchJson } from "./transport.ts";

const LIST_MS = 15_000;

const isAbsent = (error: unknown) => error instanceof Fault && ["not-an-api", "unknown-model"].includes(error.kind);

/** The models that an endpoint offers, by id. Empty if it has no list. Rejects with a ModelError. */
export async function listModels(endpoint: Endpoint, signal = new AbortController().signal): Promise<ModelFacts[]> {
  try {
    const models = modelsIn(await fetchList(endpoint, signal), endpoint);
    const ask = asker(endpoint, signal);
    const detailed = await Promise.all(models.map((facts) => withDetails(facts, endpoint.provider, ask)));
    signal.throwIfAborted();
    return detailed.sort((first, second) => first.id.localeCompare(second.id));
  } catch (error) {
    if (isAbsent(error)) return [];
    // Its many sentences stay out of the pane's first load.
    throw (await import("./advice.ts")).explain(error, endpoint);
  }
}

/** Whatever the endpoint will say of one model, and of itself. Never fails, but says when it is worth asking again. */
export async function factsOf(
  choice: ModelChoice,
  signal: AbortSignal,
): Promise<{ provider: ProviderId; facts: ModelFacts; isComplete: boolean }> {
  let isComplete = true;
  const onError = (error: unknown) => {
    isComplete &&= isAbsent(error);
  };
  const entries = (await fetchList(choice, signal).catch(onError)) ?? [];
  const provider = choice.provider === "custom" ? await recognise(entries, asker(choice, signal)) : choice.provider;
  const listed = modelsIn(entries, choice).find(({ id }) => id === choice.model) ?? { id: choice.model };
  const facts = await withDetails(listed, provider, asker(choice, signal, onError));
  return { provider, facts, isComplete: isComplete && !signal.aborted };
}

/** A route that takes no body describes every model at once, and is asked once. */
function asker(endpoint: Endpoint, signal: AbortSignal, onError = (_: unknown) => {}): Ask {
  const ask = memoize(
    ([route, body]: Parameters<Ask>) => fetchJson({ endpoint, route, signal, idleMs: LIST_MS }, body).catch(onError),
    { getCacheKey: JSON.stringify },
  );
  return (...given) => ask(given);
}

async function withDetails(facts: ModelFacts, provider: ProviderId, ask: Ask): Promise<ModelFacts> {
  return { ...facts, ...omitBy((await DETAILS[provider]?.(facts.id, ask)) ?? {}, isUndefined) };
}

async function fetchList(endpoint: Endpoint, signal: AbortSignal): Promise<JsonObject[]> {
  const route = listRoute(endpoint);
  const list = route === null ? [] : await fetchJson({ endpoint, route, signal, idleMs: LIST_MS });
  return objectsAt(Array.isArray(list) ? { data: list } : list, "data");
}

function modelsIn(entries: readonly JsonObject[], { provider }: Endpoint): ModelFacts[] {
  const prefix = ACCESS[provider].idPrefix ?? "";
  return entries
    .map(readEntry)
    .filter(({ id }) => id)
    .map((facts) => (facts.id.startsWith(prefix) ? { ...facts, id: facts.id.slice(prefix.length) } : facts));
}

/** The providers' field names do not clash, so one reader serves them all, and any gateway that copies one. */
function readEntry(entry: JsonObject): ModelFacts {
  const [input, output, cachedInput] = ["prompt", "completion", "input_cache_read"].map((name) => {
    const perToken = amountAt(entry, `pricing.${name}`);
    return perToken && Number((perToken * 1e6).toPrecision(12));
  });
  return {
    id: textAt(entry, "id"),
    vision:
      includesAt(entry, "architecture.input_modalities", "image") ??
      flagAt(entry, "capabilities.image_input.supported"),
    contextTokens: amountAt(entry, "context_length", "max_input_tokens", "max_model_len") || undefined,
    maxOutputTokens: amountAt(entry, "top_provider.max_completion_tokens", "max_tokens") || undefined,
    price: input === undefined || output === undefined ? undefined : { input, output, cachedInput },
  };
}
