import { explain } from "../../model/advice.ts";
import type { ModelChoice } from "../../model/choice.ts";
import { headersFor, ROUTES, routeUrl } from "../../model/endpoint.ts";
import { RELAY_PATH } from "../../model/included.ts";
import { PROVIDERS, providerFor } from "../../model/providers.ts";

/** The included model, if the environment names one. Throws at start-up what would otherwise fail every request. */
export function upstreamFrom(environment: NodeJS.ProcessEnv): ModelChoice | undefined {
  const model = environment.CROSSFOOT_MODEL?.trim();
  if (!model) return undefined;
  const apiKey = environment.OPENAI_API_KEY ?? "";
  const baseUrl = environment.OPENAI_BASE_URL?.trim() || (apiKey && PROVIDERS.openai.baseUrl);
  if (!baseUrl) {
    throw new Error("CROSSFOOT_MODEL is set, but not where to reach it. Set OPENAI_BASE_URL, OPENAI_API_KEY or both.");
  }
  const upstream = { provider: providerFor(baseUrl, environment.CROSSFOOT_PROVIDER), baseUrl, apiKey, model };
  try {
    routeUrl(upstream, ROUTES.chat);
    headersFor(upstream);
  } catch (error) {
    throw explain(error, { ...upstream, baseUrl: `http://localhost${RELAY_PATH}` });
  }
  return upstream;
}
