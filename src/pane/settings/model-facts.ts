import type { ModelFacts } from "../../model/model.ts";
import { dotted } from "../wording.ts";

const TOKENS = new Intl.NumberFormat("en-US", { notation: "compact" });
const DOLLARS = new Intl.NumberFormat("en-US", {
  style: "currency",
  currency: "USD",
  maximumFractionDigits: 3,
  trailingZeroDisplay: "stripIfInteger",
});

/** As in "Vision · 200K context · $3 / $15 per 1M", for tokens in and out. What the endpoint does not say is left out. */
export const describeModel = ({ vision, contextTokens, price }: ModelFacts): string =>
  dotted(
    vision !== undefined && (vision ? "Vision" : "Text only"),
    contextTokens !== undefined && `${TOKENS.format(contextTokens)} context`,
    price && `${DOLLARS.format(price.input)} / ${DOLLARS.format(price.output)} per 1M`,
  );

/** The models whose ids hold every word of the query. */
export function searchModels(models: readonly ModelFacts[], query: string): ModelFacts[] {
  const words = query.toLowerCase().split(/\s+/);
  return models.filter(({ id }) => words.every((word) => id.toLowerCase().includes(word)));
}
