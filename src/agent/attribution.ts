import { VERDICT_NAMES } from "./entries.ts";

/** Any letter from outside ASCII may be a lookalike. */
const alike = (words: string): string => words.replace(/[a-z]/gi, "[$&\\u0080-\\uffff]").replaceAll(" ", "\\s*");

const NAMES = Object.values(VERDICT_NAMES).map(alike).join("|");
const VERDICT_LINE = new RegExp(
  `^\\P{L}*(?:${alike("verdict")}[^\\p{L}:]*:|(?:${NAMES})(?:[^\\p{L}|]*$|\\P{L}+${alike("reviewed by")}))`,
  "iu",
);

/** A line in another script is no imitation. */
const hasLatinLetters = (line: string): boolean => (line.match(/[a-z]/gi)?.length ?? 0) >= 4;

function imitatesVerdict(line: string): boolean {
  const seen = line.normalize("NFKC").replace(/\p{Cf}/gu, "");
  const [words] = VERDICT_LINE.exec(seen) ?? [];
  return words !== undefined && hasLatinLetters(words);
}

/** A model's text as it is shown. Only code gives a verdict, so a line that looks like one says whose words it is. */
export const attributed = (text: string): string =>
  text.replace(/^.+$/gm, (line) =>
    imitatesVerdict(line) ? `(The model's own words, not Crossfoot's finding: ${line.replace(/^[\s#>]+/, "")})` : line,
  );
