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

/** Scheme, name and port. A key belongs to one, and an address that cannot be read is no host at all. */
export function sameHost(one: string, other: string): boolean {
  const origin = URL.parse(one)?.origin ?? "null";
  return origin !== "null" && origin === URL.parse(other)?.origin;
}
