import { PROVIDER_IDS, type ProviderId } from "./choice.ts";

/** What a user needs to know of a provider. How it is spoken to is in dialect.ts. */
export interface Provider {
  readonly label: string;
  /** Empty where the user must supply it. */
  readonly baseUrl: string;
  readonly needsKey: boolean;
  /** One or two sentences for the set-up form. */
  readonly hint: string;
  /** Matches the `host:port` of addresses that are this provider's. */
  readonly host?: RegExp;
  /** How to start a server that runs on the user's machine. */
  readonly startFix?: string;
  /** How to give the model a larger context. */
  readonly contextFix?: string;
  /** How to let a page at `origin` in. */
  readonly crossOriginFix?: (origin: string) => string;
}

export const PROVIDERS: Readonly<Record<ProviderId, Provider>> = {
  openrouter: {
    label: "OpenRouter",
    baseUrl: "https://openrouter.ai/api/v1",
    needsKey: true,
    hint: "One key for many makers' models, with prices. Create it at openrouter.ai/keys.",
    host: /(^|\.)openrouter\.ai$/,
  },
  openai: {
    label: "OpenAI",
    baseUrl: "https://api.openai.com/v1",
    needsKey: true,
    hint: "Create a key at platform.openai.com/api-keys. A ChatGPT subscription does not include one.",
    host: /(^|\.)api\.openai\.com$/,
    crossOriginFix: () => "Check the key first: a refused key can look like this from a browser.",
  },
  azure: {
    label: "Azure OpenAI",
    baseUrl: "",
    needsKey: true,
    hint: "The address is https://NAME.openai.azure.com/openai/v1, and the model is the name of your deployment.",
    host: /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/,
  },
  anthropic: {
    label: "Anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    needsKey: true,
    hint: "Create a key in the Claude Console. A Claude subscription does not include one.",
    host: /^api\.anthropic\.com$/,
    crossOriginFix: () => "Some Anthropic organisations bar browsers: ask your administrator.",
  },
  gemini: {
    label: "Gemini",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    needsKey: true,
    hint: "Create a key at aistudio.google.com/apikey.",
    host: /^generativelanguage\.googleapis\.com$/,
  },
  deepseek: {
    label: "DeepSeek",
    baseUrl: "https://api.deepseek.com",
    needsKey: true,
    hint: "Create a key at platform.deepseek.com.",
    host: /^api\.deepseek\.com$/,
  },
  ollama: {
    label: "Ollama",
    baseUrl: "http://localhost:11434/v1",
    needsKey: false,
    hint: "Choose a model that can call tools. Crossfoot asks Ollama for a context of 32768, or the size that you set.",
    host: /:11434$/,
    startFix: "Open the Ollama app or run `ollama serve`.",
    contextFix: "Ollama was asked for all that the model, its memory or your setting allows. Raise that setting",
    crossOriginFix: (origin) => `Set OLLAMA_ORIGINS to ${origin} and restart Ollama.`,
  },
  lmstudio: {
    label: "LM Studio",
    baseUrl: "http://localhost:1234/v1",
    needsKey: false,
    hint: "Start the server with `lms server start --cors`, and load a model with a context of 16000 or more.",
    host: /:1234$/,
    startFix: "Run `lms server start --cors`.",
    contextFix: "Load the model with a larger context length",
    crossOriginFix: () => "Turn on CORS in LM Studio's server settings, or run `lms server start --cors`.",
  },
  llamacpp: {
    label: "llama.cpp",
    baseUrl: "http://localhost:9931/v1",
    needsKey: false,
    hint: "Run `llama-server` with a context of 16000 or more.",
    host: /:9931$/,
    startFix: "Run `llama-server`, and check the port: it is 9931 by default, and 8080 in older builds.",
    contextFix: "Start `llama-server` with a larger `--ctx-size`",
  },
  custom: {
    label: "Custom endpoint",
    baseUrl: "",
    needsKey: false,
    hint: "Any server that speaks OpenAI's Chat Completions with tools. Its address usually ends in /v1.",
  },
};

/** The provider that is named, as for a gateway, or else the one whose address this is. */
export function providerFor(baseUrl: string, named = ""): ProviderId {
  const chosen = PROVIDER_IDS.find((id) => id === named.trim().toLowerCase());
  if (chosen) return chosen;
  if (named.trim()) throw new Error(`There is no provider "${named}". The providers are: ${PROVIDER_IDS.join(", ")}.`);
  const host = URL.parse(baseUrl)?.host ?? "";
  return PROVIDER_IDS.find((id) => PROVIDERS[id].host?.test(host)) ?? "custom";
}
