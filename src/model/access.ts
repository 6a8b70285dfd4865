import type { Endpoint, ProviderId } from "./choice.ts";

/** How to reach an endpoint, whatever the model. */
interface Access {
  readonly headers?: Readonly<Record<string, string>>;
  /** The header that carries the key on the provider's own API, in place of Authorization. */
  readonly keyHeader?: string;
  /** Null where the list is not of what the key can use. */
  readonly listPath?: string | null;
  /** What the list puts before each id. */
  readonly idPrefix?: string;
  /** A model can think without sending a byte. */
  readonly thinksSilently?: true;
  /** It runs on the user's own hardware, with a context that can change from one request to the next. */
  readonly isLocal?: true;
  /** A reply may say what it cost, even where no price is listed. */
  readonly mayBill?: true;
}

export const ACCESS: Readonly<Record<ProviderId, Access>> = {
  openrouter: { headers: { "x-openrouter-title": "Crossfoot" }, mayBill: true },
  openai: { thinksSilently: true },
  // Azure lists the region's catalogue, and a request must name a deployment.
  azure: { listPath: null, thinksSilently: true },
  anthropic: {
    headers: { "anthropic-version": "2023-06-01", "anthropic-dangerous-direct-browser-access": "true" },
    keyHeader: "x-api-key",
    listPath: "../v1/models?limit=1000",
    thinksSilently: true,
  },
  gemini: { idPrefix: "models/", thinksSilently: true },
  deepseek: {},
  ollama: { listPath: "../v1/models", isLocal: true },
  lmstudio: { isLocal: true },
  llamacpp: { isLocal: true },
  custom: { mayBill: true },
};

export const isLoopback = (url: URL | null): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url?.hostname ?? "");

const IDLE_MS = { usual: 120_000, thinking: 290_000, local: 1_800_000 };

/** How long a request may go without a byte. A local model is silent while it reads its prompt or composes a call. */
export function idleMsFor({ provider, baseUrl }: Endpoint): number {
  const { isLocal, thinksSilently } = ACCESS[provider];
  if (isLocal || (provider === "custom" && isLoopback(URL.parse(baseUrl)))) return IDLE_MS.local;
  return thinksSilently ? IDLE_MS.thinking : IDLE_MS.usual;
}
