import type { Price } from "./choice.ts";
import { amountAt, at } from "./json.ts";
import type { Usage } from "./model.ts";

/** Reads the `usage` object of either API. The endpoint's own figure for the cost outranks the listed price. */
export function readUsage(usage: unknown, price: Price | undefined): Usage | undefined {
  const inputTokens = amountAt(usage, "prompt_tokens", "input_tokens");
  const written = amountAt(usage, "completion_tokens", "output_tokens");
  if (inputTokens === undefined || written === undefined) return undefined;
  // Some endpoints count thinking in the total alone.
  const outputTokens = Math.max(written, (amountAt(usage, "total_tokens") ?? 0) - inputTokens);
  const cachedTokens =
    amountAt(
      usage,
      "prompt_tokens_details.cached_tokens",
      "input_tokens_details.cached_tokens",
      "prompt_cache_hit_tokens",
    ) ?? 0;
  const tokens = { inputTokens, cachedTokens, outputTokens };
  const cost = billedCost(usage) ?? (price && listedCost(tokens, price));
  return cost === undefined ? tokens : { ...tokens, cost };
}

function billedCost(usage: unknown): number | undefined {
  const cost = amountAt(usage, "cost");
  // With the user's own upstream key, OpenRouter's figure is only its fee.
  const upstream = at(usage, "is_byok") ? amountAt(usage, "cost_details.upstream_inference_cost") : 0;
  return cost === undefined || upstream === undefined ? undefined : cost + upstream;
}

export function listedCost(tokens: Usage, { input, output, cachedInput = input }: Price): number {
  const fresh = tokens.inputTokens - tokens.cachedTokens;
  return (fresh * input + tokens.cachedTokens * cachedInput + tokens.outputTokens * output) / 1e6;
}

/** The sum's cost is unknown if either part's is. */
export function addUsage(first: Usage | undefined, second: Usage | undefined): Usage | undefined {
  if (!first || !second) return first ?? second;
  return {
    inputTokens: first.inputTokens + second.inputTokens,
    cachedTokens: first.cachedTokens + second.cachedTokens,
    outputTokens: first.outputTokens + second.outputTokens,
    ...(first.cost !== undefined && second.cost !== undefined && { cost: first.cost + second.cost }),
  };
}
