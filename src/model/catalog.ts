import { memoize } from "es-toolkit";
import type { JsonObject } from "../base/json.ts";
import { explain } from "./advice.ts";
import type { Endpoint, ModelChoice, ProviderId } from "./choice.ts";
import { ACCESS } from "./dialect.ts";
import { listRoute } from "./endpoint.ts";
import { Fault } from "./fault.ts";
import { amountAt, at, objectsAt, textAt } from "./json.ts";
import type { ModelFacts } from "./model.ts";
import { exchange } from "./transport.ts";

const LIST_MS = 15_000;

const hasNoList = (error: unknown) => error instanceof Fault && ["not-an-api", "unknown-model"].includes(error.kind);

/** The models that an endpoint offers, by id. Empty if it has no list. Rejects with a ModelError. */
export async function listModels(endpoint: Endpoint, signal = new AbortController().signal): Promise<ModelFacts[]> {
  try {
    const models = await fetchModels(endpoint, signal);
    const detailed = await Promise.all(models.map(detailsFrom(endpoint, signal)));
    signal.throwIfAborted();
    return detailed.sort((first, second) => first.id.localeCompare(second.id));
  } catch (error) {
    if (hasNoList(error)) return [];
    throw explain(error, endpoint);
  }
}

/** Whatever the endpoint will say of one model. Never fails, but says when it is worth asking again. */
export async function factsOf(
  choice: ModelChoice,
  signal: AbortSignal,
): Promise<{ facts: ModelFacts; isComplete: boolean }> {
  const models = await fetchModels(choice, signal).catch((error) => (hasNoList(error) ? [] : undefined));
  const facts = await detailsFrom(
    choice,
    signal,
  )(models?.find(({ id }) => id === choice.model) ?? { id: choice.model });
  return { facts, isComplete: models !== undefined && !signal.aborted };
}

async function fetchJson(endpoint: Endpoint, route: string, signal: AbortSignal, body?: JsonObject): Promise<unknown> {
  for await (const whole of exchange({ endpoint, route, body, signal }, LIST_MS)) return whole;
  return undefined;
}

async function fetchModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelFacts[]> {
  const list = await fetchJson(endpoint, listRoute(endpoint), signal);
  const prefix = ACCESS[endpoint.provider]?.idPrefix ?? "";
  return objectsAt(Array.isArray(list) ? { data: list } : list, "data")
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
      includes(at(entry, "architecture.input_modalities"), "image") ??
      flag(entry, "capabilities.image_input.supported"),
    contextTokens: amountAt(entry, "context_length", "max_input_tokens", "max_model_len") || undefined,
    maxOutputTokens: amountAt(entry, "top_provider.max_completion_tokens", "max_tokens") || undefined,
    price: input === undefined || output === undefined ? undefined : { input, output, cachedInput },
  };
}

/** A local server's own route, beside /v1, which says more than its list does. */
interface Details {
  readonly provider: ProviderId;
  readonly route: string;
  readonly body?: (id: string) => JsonObject;
  readonly read: (answer: unknown, id: string) => Pick<ModelFacts, "vision" | "contextTokens">;
}

/** A later route outranks an earlier one. */
const DETAILS: readonly Details[] = [
  {
    provider: "ollama",
    route: "../api/show",
    body: (model) => ({ model }),
    // The context that a model was trained for says nothing of what Ollama allots it.
    read: (answer) => ({
      vision: includes(at(answer, "capabilities"), "vision"),
      contextTokens: Number(/^num_ctx\s+(\d+)/m.exec(textAt(answer, "parameters"))?.[1]) || undefined,
    }),
  },
  {
    provider: "ollama",
    route: "../api/ps",
    read(answer, id) {
      const loaded = objectsAt(answer, "models").find(({ name }) => name === id || name === `${id}:latest`);
      return { contextTokens: amountAt(loaded, "context_length") || undefined };
    },
  },
  {
    provider: "lmstudio",
    route: "../api/v1/models",
    read(answer, id) {
      const model = objectsAt(answer, "models").find(({ key }) => key === id);
      const [loaded] = objectsAt(model, "loaded_instances");
      return {
        vision: flag(model, "capabilities.vision"),
        contextTokens: amountAt(loaded, "config.context_length") ?? amountAt(model, "max_context_length"),
      };
    },
  },
  {
    provider: "llamacpp",
    route: "../props",
    read: (answer) => ({
      vision: flag(answer, "modalities.vision"),
      contextTokens: amountAt(answer, "default_generation_settings.n_ctx") || undefined,
    }),
  },
];

function detailsFrom(endpoint: Endpoint, signal: AbortSignal): (facts: ModelFacts) => Promise<ModelFacts> {
  // A route that takes no body describes every model at once, and is asked once.
  const ask = memoize(
    ({ route, body }: { route: string; body?: JsonObject }) =>
      fetchJson(endpoint, route, signal, body).catch(() => undefined),
    { getCacheKey: JSON.stringify },
  );
  return async (listedFacts) => {
    let { id, vision, contextTokens } = listedFacts;
    for (const { route, body, read } of DETAILS.filter(({ provider }) => provider === endpoint.provider)) {
      const found = read(await ask({ route, body: body?.(id) }), id);
      vision = found.vision ?? vision;
      contextTokens = found.contextTokens ?? contextTokens;
    }
    return { ...listedFacts, vision, contextTokens };
  };
}

function includes(list: unknown, item: string): boolean | undefined {
  return Array.isArray(list) ? list.includes(item) : undefined;
}

function flag(value: unknown, path: string): boolean | undefined {
  const found = at(value, path);
  return typeof found === "boolean" ? found : undefined;
}
