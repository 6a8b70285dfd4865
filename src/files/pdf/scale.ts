import { unitsIn } from "../../analysis/lexicon/figure-words.ts";
import type { Scale } from "./page.ts";

const LONGEST_CAPTION = 160;
/** More make a sentence, where "millions of customers" or "in MD&A" states nothing. */
const MOST_WORDS = 10;
const STATED = /\b(?:in|en|em) (?:\S+ )?(?:\p{L}{5,}|\S*000)/giu;

/** The scale that a heading or caption states. With several, as in "in millions, except shares in thousands", the first. */
export function scaleIn(text: string): Scale | undefined {
  // "(b)" is a footnote, and "401(k)" a plan.
  const plain = text.replace(/\(\p{L}\)/gu, "");
  for (const words of [...(plain.match(/\([^()]*\)/g) ?? []), plain]) {
    const isSentence = !words.startsWith("(") && words.split(" ").length > MOST_WORDS;
    const [factor] = unitsIn(isSentence ? (words.match(STATED) ?? []).join(" ") : words);
    if (factor && words.length <= LONGEST_CAPTION) return { factor, text: words };
  }
  return undefined;
}
