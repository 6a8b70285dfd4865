import { isBreakdown, isUnfinished } from "../../analysis/lexicon/document-words.ts";
import { widthOf } from "./geometry.ts";
import { isListed, type Phrase } from "./phrases.ts";

/** From one baseline to the next in running text, at most, in the font's size. */
export const LEADING = 1.55;

export const sizeOf = ({ words }: Phrase): number => (words.find(({ isRaised }) => !isRaised) ?? words[0])?.size ?? 0;

/** Whether the words alone show that `next` goes on with `before`. */
export function readsOn(before: Phrase, next: Phrase): boolean {
  const isOpen = before.text.lastIndexOf("(") > before.text.lastIndexOf(")");
  return (
    isOpen ||
    /(,|\p{L}-|&)$/u.test(before.text) ||
    isUnfinished(before.text) ||
    (/^\p{Ll}(?!\p{Lu})/u.test(next.text) && !isBreakdown(next.text))
  );
}

/** Whether `before` broke off because the next word would have passed `margin`. */
export function isFull(before: Phrase, next: Phrase, margin: number): boolean {
  const [word] = next.words;
  return word !== undefined && before.right + widthOf(word) + word.size / 2 > margin;
}

/** Whether they could be lines of one text. */
export function mayRunOn(before: Phrase, next: Phrase): boolean {
  const size = sizeOf(before);
  return (
    Math.abs(size - sizeOf(next)) < size / 10 &&
    next.bottom - before.bottom < LEADING * size &&
    !before.text.endsWith(":") &&
    !isListed(next)
  );
}

export const isSameFont = (before: Phrase, next: Phrase): boolean => before.words.at(-1)?.font === next.words[0]?.font;

/** A word that a line's end broke keeps its hyphen, since "non-" and "con-" look alike. */
export const runTogether = (lines: readonly Pick<Phrase, "text">[]): string =>
  lines.reduce((all, { text }) => (all === "" || /\p{L}-$/u.test(all) ? all + text : `${all} ${text}`), "");
