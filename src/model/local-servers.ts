import type { JsonObject } from "../base/json.ts";
import type { ProviderId } from "./choice.ts";
import { amountAt, at, flagAt, includesAt, objectsAt, textAt } from "./json.ts";
import type { ModelFacts } from "./model.ts";

/** What Ollama is asked for at first. Each change reloads the model, and memory grows with the size. */
export const OLLAMA_CONTEXT = 32_768;

/** Local servers' own routes, beside /v1, which say more than their lists do. */
export const DETAIL_ROUTES = {
  version: "../api/version",
  show: "../api/show",
  loaded: "../api/ps",
  lmstudio: "../api/v1/models",
  props: "../props",
} as const;

/** Undefined where the route gives no answer. */
export type Ask = (route: string, body?: JsonObject) => Promise<unknown>;

async function ollamaFacts(id: string, ask: Ask): Promise<Partial<ModelFacts>> {
  const [shown, running] = await Promise.all([ask(DETAIL_ROUTES.show, { model: id }), ask(DETAIL_ROUTES.loaded)]);
  const [, trained] =
    Object.entries(at(shown, "model_info") ?? {}).find(([name]) => /^[^.]+\.context_length$/.test(name)) ?? [];
  const most = Number(trained) || undefined;
  const loaded = objectsAt(running, "models").find(({ name }) => name === id || name === `${id}:latest`);
  const own = Number(/^num_ctx\s+(\d+)/m.exec(textAt(shown, "parameters"))?.[1] ?? 0);
  const wanted = Math.max(OLLAMA_CONTEXT, own, amountAt(loaded, "context_length") ?? 0);
  return {
    vision: includesAt(shown, "capabilities", "vision"),
    contextTokens: Math.min(wanted, most ?? Infinity),
    mostContextTokens: most,
  };
}

async function lmStudioFacts(id: string, ask: Ask): Promise<Partial<ModelFacts>> {
  const models = objectsAt(await ask(DETAIL_ROUTES.lmstudio), "models");
  const instancesOf = (model: unknown) => objectsAt(model, "loaded_instances");
  const model = models.find((each) => each.key === id || instancesOf(each).some((instance) => instance.id === id));
  const loaded = instancesOf(model).find((instance) => instance.id === id) ?? instancesOf(model)[0];
  return {
    vision: flagAt(model, "capabilities.vision"),
    contextTokens: amountAt(loaded, "config.context_length") ?? amountAt(model, "max_context_length"),
  };
}

async function llamaCppFacts(_id: string, ask: Ask): Promise<Partial<ModelFacts>> {
  const props = await ask(DETAIL_ROUTES.props);
  return {
    vision: flagAt(props, "modalities.vision"),
    contextTokens: amountAt(props, "default_generation_settings.n_ctx") || undefined,
  };
}

export const DETAILS: Partial<Record<ProviderId, (id: string, ask: Ask) => Promise<Partial<ModelFacts>>>> = {
  ollama: ollamaFacts,
  lmstudio: lmStudioFacts,
  llamacpp: llamaCppFacts,
};

const OWNERS: Readonly<Record<string, ProviderId>> = { llamacpp: "llamacpp", organization_owner: "lmstudio" };

/** Which local server is at an address that does not say, as on another port or behind a proxy. */
export async function recognise(entries: readonly JsonObject[], ask: Ask): Promise<ProviderId> {
  const owner = OWNERS[textAt(entries[0], "owned_by")];
  if (owner) return owner;
  // Other servers have a version too, and no list of what is loaded.
  const isOllama = textAt(await ask(DETAIL_ROUTES.version), "version") && at(await ask(DETAIL_ROUTES.loaded), "models");
  return isOllama ? "ollama" : "custom";
}
