import { type ModelChoice, modelChoiceSchema } from "./choice.ts";

/** Where Crossfoot's own server describes the included model, and the base URL under which it relays it. */
export const INCLUDED_MODEL_PATH = "/included/model";
export const RELAY_PATH = "/included/v1";
/** A local server's own routes are relayed beside its /v1. */
export const INCLUDED_FOLDER = "/included/";

/** The error code with which the relay says that it could not get an answer from its upstream. */
export const UPSTREAM_UNREACHABLE = "upstream_unreachable";

/** The query parameter in which a launched page is handed the relay's token. */
export const TOKEN_PARAMETER = "token";

const descriptionSchema = modelChoiceSchema.pick({ provider: true, model: true });

/**
 * The model that the server at `origin` relays, if it has one. A static host has none. Its key is the launch token,
 * which is read at each use, so that a page with unsaved work outlives a restart of the server.
 */
export async function findIncludedModel(origin: string, token: () => string): Promise<ModelChoice | undefined> {
  try {
    const response = await fetch(origin + INCLUDED_MODEL_PATH, {
      redirect: "error",
      signal: AbortSignal.timeout(5000),
    });
    return {
      ...descriptionSchema.parse(await response.json()),
      baseUrl: origin + RELAY_PATH,
      get apiKey() {
        return token();
      },
    };
  } catch {
    return undefined;
  }
}
