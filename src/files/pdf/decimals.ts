import { sumBy } from "es-toolkit";
import type { Way } from "../csv/either.ts";
import { type Figure, readFigure } from "./figures.ts";

/** Above 0 if more of them can be read only with a decimal comma than only with a point. */
const lean = (figures: readonly Figure[]): number =>
  sumBy(figures, ({ readings: [point, comma] }) => Number(!point) - Number(!comma));

const isInDoubt = ({ readings: [point, comma] }: Figure): boolean => !!point && !!comma && point.value !== comma.value;

/** In a sentence, 5.1 may be a section and 1,2 a list. With a unit, or with both marks, it is an amount. */
const amountsIn = (words: readonly string[]): Figure[] =>
  words.flatMap((word, index) => {
    const bare = word.replace(/[.,;:]$/, "");
    const isAmount = /[%\p{Sc}]|[.,]\d+[.,]/u.test(bare) || /^[%\p{Sc}]/u.test(words[index + 1] ?? "");
    return (isAmount && readFigure(bare)) || [];
  });

/**
 * Whether a page's figures have a decimal point (0) or comma (1), from those that can be read in one way only. If there
 * are none, 1.234 in a column with 567 is a whole number, unless more figures are like 1,234. `isGuess` says that even this was lacking.
 */
export function decimalMark(
  columns: readonly (readonly Figure[])[],
  words: readonly string[],
): { way: Way; isGuess: boolean } {
  const shown = lean(columns.flat()) || lean(amountsIn(words));
  if (shown !== 0) return { way: shown > 0 ? 1 : 0, isGuess: false };
  const isWhole = ({ readings: [point], isNil }: Figure) => !isNil && point?.decimals === "" && !point.isGrouped;
  const hasPoint = (figure: Figure) => isInDoubt(figure) && figure.readings[1]?.isGrouped === true;
  const pointed = columns.filter((column) => column.some(hasPoint));
  const doubtful = columns.flat().filter(isInDoubt);
  const isMostly = doubtful.filter(hasPoint).length * 2 > doubtful.length;
  return { way: isMostly && pointed.some((column) => column.some(isWhole)) ? 1 : 0, isGuess: pointed.length > 0 };
}
