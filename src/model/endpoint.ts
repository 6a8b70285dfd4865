import { ACCESS } from "./access.ts";
import type { Endpoint } from "./choice.ts";
import { Fault } from "./fault.ts";
import { RELAY_PATH } from "./included.ts";

/** The route of each API. One that starts with `../` is beside `/v1`, whether or not the base URL ends in that. */
export const ROUTES = {
  chat: "chat/completions",
  responses: "responses",
  anthropic: "../v1/messages",
  ollama: "../api/chat",
} as const;
export type Api = keyof typeof ROUTES;

/** The address of a route, given relative to the base URL. A query in the base URL is kept. */
export function routeUrl({ baseUrl }: Pick<Endpoint, "baseUrl">, route: string): URL {
  const base = URL.parse(baseUrl);
  if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password) throw new Fault("bad-address");
  // People paste the whole route as often as its base.
  base.pathname = base.pathname.replace(/(\/chat\/completions|\/responses|\/messages|\/api\/chat)?\/*$/, "/");
  if (route.startsWith("../")) base.pathname = base.pathname.replace(/(\/v1|\/api)?\/$/, "/v1/");
  const url = new URL(route, base);
  for (const [name, value] of base.searchParams) url.searchParams.set(name, value);
  return url;
}

export const isRelayed = ({ baseUrl }: Endpoint): boolean => URL.parse(baseUrl)?.pathname === RELAY_PATH;

/** Every header that is sent. Any more would fail the preflight of Gemini or Ollama. */
export function headersFor(endpoint: Endpoint, route?: string): Record<string, string> {
  const key = endpoint.apiKey.trim();
  if (/[^!-~]/.test(key)) throw new Fault("malformed-key");
  const { headers, keyHeader } = ACCESS[endpoint.provider];
  const isBearer = keyHeader === undefined || route === ROUTES.chat || isRelayed(endpoint);
  return {
    "content-type": "application/json",
    ...headers,
    ...(key && (isBearer ? { authorization: `Bearer ${key}` } : { [keyHeader]: key })),
  };
}

export function listRoute({ provider }: Endpoint): string | null {
  const { listPath = "models" } = ACCESS[provider];
  return listPath;
}
