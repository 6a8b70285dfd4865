import { maxBy, sortBy } from "es-toolkit";
import { splitWhere } from "../../base/lists.ts";
import { isSameWord, joined, type Word } from "./words.ts";

// All in units of the font's size.
const SAME_BASELINE = 0.3;
const RAISED = { least: 0.12, most: 0.7, size: 0.87, reach: 1 };

function isRaisedBeside(small: Word, base: Word): boolean {
  const rise = (base.baseline - small.baseline) / base.size;
  const gap = Math.max(small.left - base.right, base.left - small.right) / base.size;
  return (
    small.size <= RAISED.size * base.size &&
    rise >= RAISED.least &&
    rise <= RAISED.most &&
    gap < RAISED.reach &&
    gap > -SAME_BASELINE
  );
}

/** Joins what a change of font or a kerned pair has parted, and drops the second print of a faked bold. */
function mended(words: readonly Word[]): Word[] {
  const whole: Word[] = [];
  let previous: Word | undefined;
  for (const word of sortBy(words, ["left"])) {
    if (previous?.text === word.text && word.left - previous.left < (word.right - word.left) / 3) continue;
    previous = word;
    const last = whole.at(-1);
    if (last && isSameWord(last, word) && last.isRaised === word.isRaised)
      whole[whole.length - 1] = joined([last, word]);
    else whole.push(word);
  }
  return whole;
}

/** Words by line from the top, each from the left. A raised word goes with the line that it is raised from. */
export function linesOf(words: readonly Word[]): Word[][] {
  let first: Word | undefined;
  const lines = splitWhere(sortBy(words, ["baseline"]), (before, next) => {
    first ??= before;
    const parts = next.baseline - first.baseline > SAME_BASELINE * Math.min(first.size, next.size);
    if (parts) first = next;
    return parts;
  });
  const sizes = lines.map((line) => maxBy(line, ({ size }) => size)?.size ?? 0);
  const placed: Word[][] = lines.map(() => []);
  lines.forEach((line, index) => {
    let before: { word: Word; home: number } | undefined;
    for (const word of sortBy(line, ["left"])) {
      // The rest of a list of marks, as in "1, 2", may be out of reach of the word that it is raised from.
      const follows = before?.word.size === word.size && word.left - before.word.right < word.size;
      const home = follows
        ? before?.home
        : [index, index + 1, index + 2].find(
            (at) =>
              word.size <= RAISED.size * (sizes[at] ?? 0) && lines[at]?.some((base) => isRaisedBeside(word, base)),
          );
      before = home === undefined ? undefined : { word, home };
      placed[home ?? index]?.push(home === undefined ? word : { ...word, isRaised: true });
    }
  });
  return placed.filter((line) => line.length > 0).map(mended);
}
