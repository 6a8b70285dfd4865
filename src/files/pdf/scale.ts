import { unitsIn } from "../../analysis/lexicon/figure-words.ts";
import type { Scale } from "./page.ts";

const LONGEST_CAPTION = 160;

/** The scale that a heading or caption states. With several, as in "in millions, except shares in thousands", the first. */
export function scaleIn(text: string): Scale | undefined {
  const brackets = text.match(/\([^()]*\)/g) ?? [];
  for (const words of [...brackets, text]) {
    const [factor] = words.length > LONGEST_CAPTION ? [] : unitsIn(words);
    if (factor) return { factor, text: words };
  }
  return undefined;
}
