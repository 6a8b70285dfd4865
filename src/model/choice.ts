import { z } from "zod";

export const PROVIDER_IDS = [
  "openrouter",
  "openai",
  "azure",
  "anthropic",
  "gemini",
  "deepseek",
  "ollama",
  "lmstudio",
  "llamacpp",
  "custom",
] as const;
export type ProviderId = (typeof PROVIDER_IDS)[number];

export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type Effort = (typeof EFFORTS)[number];

export const endpointSchema = z.object({
  provider: z.enum(PROVIDER_IDS),
  baseUrl: z.string(),
  /** Empty for an endpoint that needs none. */
  apiKey: z.string(),
});
export type Endpoint = z.infer<typeof endpointSchema>;

export const modelChoiceSchema = endpointSchema.extend({
  model: z.string(),
  /** Absent leaves it to the provider. */
  effort: z.enum(EFFORTS).optional(),
});
export type ModelChoice = z.infer<typeof modelChoiceSchema>;

const dollars = z.number().nonnegative();

/** US dollars per million tokens. */
const priceSchema = z.object({ input: dollars, output: dollars, cachedInput: dollars.optional() });
export type Price = z.infer<typeof priceSchema>;

/** What the user says of a model, since few endpoints do. */
export const statedFactsSchema = z.object({
  price: priceSchema.optional(),
  contextTokens: z.number().int().positive().optional(),
});
export type StatedFacts = z.infer<typeof statedFactsSchema>;

/** Names one model at one address. The same id elsewhere may be another model, at another price. */
export const modelKey = ({ model, baseUrl }: ModelChoice): string =>
  `${model} at ${baseUrl.replace(/\/*(\?.*)?$/, "")}`;

/** Scheme, name and port. A key belongs to one, and an address that cannot be read is no host at all. */
export function sameHost(one: string, other: string): boolean {
  const origin = URL.parse(one)?.origin ?? "null";
  return origin !== "null" && origin === URL.parse(other)?.origin;
}
