import type { Price } from "./choice.ts";
import { amountAt, at } from "./json.ts";
import type { Usage } from "./model.ts";

/** What writing to a cache costs where it is charged for, as a multiple of the input price. */
const CACHE_WRITE_RATE = 1.25;

/** Reads the `usage` object of any API. The endpoint's own figure for the cost outranks the listed price. */
export function readUsage(usage: unknown, price: Price | undefined): Usage | undefined {
  const counted = amountAt(usage, "prompt_tokens", "input_tokens");
  const written = amountAt(usage, "completion_tokens", "output_tokens");
  if (counted === undefined || written === undefined) return undefined;
  const detail = (name: string, ...others: string[]) =>
    amountAt(usage, `prompt_tokens_details.${name}`, `input_tokens_details.${name}`, ...others) ?? 0;
  const cachedTokens = detail("cached_tokens", "prompt_cache_hit_tokens", "cache_read_input_tokens");
  const cacheWriteTokens = detail("cache_write_tokens", "cache_creation_input_tokens");
  // Anthropic counts the cache apart from the input, and so do some gateways to it.
  const isAnthropic = amountAt(usage, "cache_read_input_tokens", "cache_creation_input_tokens") !== undefined;
  const isApart =
    counted < cachedTokens + cacheWriteTokens || (isAnthropic && at(usage, "prompt_tokens") === undefined);
  const inputTokens = isApart ? counted + cachedTokens + cacheWriteTokens : counted;
  // Some endpoints count thinking in the total alone.
  const outputTokens = Math.max(written, (amountAt(usage, "total_tokens") ?? 0) - inputTokens);
  const tokens = { inputTokens, cachedTokens, outputTokens, ...(cacheWriteTokens > 0 && { cacheWriteTokens }) };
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
  const fresh = tokens.inputTokens - tokens.cachedTokens + (tokens.cacheWriteTokens ?? 0) * (CACHE_WRITE_RATE - 1);
  return (fresh * input + tokens.cachedTokens * cachedInput + tokens.outputTokens * output) / 1e6;
}

/** The sum's cost is unknown if either part's is. */
export function addUsage(first: Usage | undefined, second: Usage | undefined): Usage | undefined {
  if (!first || !second) return first ?? second;
  const cacheWriteTokens = (first.cacheWriteTokens ?? 0) + (second.cacheWriteTokens ?? 0);
  return {
    inputTokens: first.inputTokens + second.inputTokens,
    cachedTokens: first.cachedTokens + second.cachedTokens,
    ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
    outputTokens: first.outputTokens + second.outputTokens,
    ...(first.cost !== undefined && second.cost !== undefined && { cost: first.cost + second.cost }),
  };
}
