import { InvalidArgumentError } from "commander";
import type { Price } from "../model/choice.ts";

export function numberFrom(least: number, most: number, whole: boolean) {
  return (text: string): number => {
    const number = Number(text);
    if (text.trim() !== "" && number >= least && number <= most && (!whole || Number.isInteger(number))) return number;
    throw new InvalidArgumentError(`Give a ${whole ? "whole " : ""}number from ${least} to ${most}.`);
  };
}

export const tokensFrom = numberFrom(1, 1e12, true);

export function priceFrom(text: string): Price {
  const [input, output, cachedInput, ...more] = text.split(",").map(numberFrom(0, 1e6, false));
  if (input !== undefined && output !== undefined && more.length === 0) return { input, output, cachedInput };
  throw new InvalidArgumentError(
    "Give US dollars per million tokens in and out, as in 3,15, or with cached ones, 3,15,0.30.",
  );
}
