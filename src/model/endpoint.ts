import type { Endpoint } from "./choice.ts";
import { ACCESS } from "./dialect.ts";
import { Fault } from "./fault.ts";

/** The address of a route, given relative to the base URL. A query in the base URL is kept. */
export function routeUrl({ baseUrl }: Endpoint, route: string): URL {
  const base = URL.parse(baseUrl);
  if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password) throw new Fault("bad-address");
  // People paste the whole route as often as its base.
  base.pathname = base.pathname.replace(/(\/chat\/completions|\/responses)?\/*$/, "/");
  const url = new URL(route, base);
  for (const [name, value] of base.searchParams) url.searchParams.set(name, value);
  return url;
}

/** Every header that is sent. Any more would fail the preflight of Gemini or Ollama. */
export function headersFor({ provider, apiKey }: Endpoint): Record<string, string> {
  const key = apiKey.trim();
  if (/[^!-~]/.test(key)) throw new Fault("malformed-key");
  const { headers, keyHeader } = ACCESS[provider] ?? {};
  return {
    "content-type": "application/json",
    ...headers,
    ...(key && { authorization: `Bearer ${key}` }),
    ...(key && keyHeader && { [keyHeader]: key }),
  };
}

export function listRoute({ provider }: Endpoint): string {
  return ACCESS[provider]?.listPath ?? "models";
}
