import { splitWhere } from "../../base/lists.ts";
import { around } from "./page.ts";
import { type Line, type Phrase, phraseOf } from "./phrases.ts";
import { isFull, isSameFont, mayRunOn, readsOn } from "./wrapping.ts";

/** Fewer words to a line may be a label or a title. */
const FEWEST_WORDS = 5;

export const isWordy = ({ words }: Phrase): boolean =>
  words.filter(({ text }) => /\p{L}/u.test(text)).length >= FEWEST_WORDS;

export const wholeLine = ({ phrases }: Line): Phrase =>
  phrases.length === 1 && phrases[0]
    ? phrases[0]
    : { ...phraseOf(phrases.flatMap(({ words }) => words)), marks: phrases.flatMap(({ marks }) => marks) };

/** Lines of running text, by paragraph. */
export function paragraphsOf(
  lines: readonly Phrase[],
  margin = lines.length > 0 ? around(lines).right : 0,
): Phrase[][] {
  return splitWhere(lines, (before, next) => {
    const isBroken = isFull(before, next, margin) && isSameFont(before, next);
    return !(
      isWordy(before) &&
      mayRunOn(before, next) &&
      next.left < before.right &&
      (isBroken || readsOn(before, next))
    );
  });
}
