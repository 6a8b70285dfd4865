import { deburr, sortBy } from "es-toolkit";
import { quote, sheetText } from "../../analysis/reading/notation.ts";
import { rowText } from "./describe.ts";
import { readFigure } from "./figures.ts";
import { type PdfPage, tableAt } from "./page.ts";

const EXCERPT = { before: 80, length: 240 };

/** Of the same length as the text, but for rare letters, so that a place in one is a place in the other. */
const folded = (text: string): string =>
  deburr(text)
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[‐-―−]/g, "-");

function excerpt(text: string, at: number): string {
  const start = Math.max(0, at - EXCERPT.before);
  const end = start + EXCERPT.length;
  return quote(`${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`);
}

/**
 * A line for each row that has all the words, or the figure with either sign. Those that say least besides come first,
 * so a statement's title is ahead of the sentences that mention it.
 */
export function search(pages: readonly PdfPage[], query: string): string[] {
  const terms = folded(query).replaceAll('"', " ").trim().split(/\s+/);
  const sizes = readFigure(query.trim())?.readings.flatMap((amount) => (amount ? Math.abs(amount.value) : [])) ?? [];
  const hits = pages.flatMap((page) =>
    [...page.sheet.rows].flatMap(([row, cells]) => {
      const values = [...cells.values()].map(({ value }) => value);
      const text = [...(page.printed.get(row)?.values() ?? [])].map((printed) => printed.text).join(" ");
      const plain = folded(text);
      const hasFigure = values.some((value) => typeof value === "number" && sizes.includes(Math.abs(value)));
      // A link or a change of font may leave a gap inside a word, most of all in a title.
      const isTitle = plain.length < EXCERPT.length && plain.replaceAll(" ", "").includes(terms.join(""));
      if (!hasFigure && !(isTitle && terms.length > 1) && !terms.every((term) => plain.includes(term))) return [];
      const words = values.filter((value) => typeof value === "string").join(" ");
      const at = plain.indexOf(plain.includes(terms.join(" ")) ? terms.join(" ") : (terms[0] ?? ""));
      const isShown = tableAt(page, row) && words.length < EXCERPT.length;
      const shown = isShown ? rowText(page, row) : `A${row + 1} ${excerpt(text, at)}`;
      return { line: `${sheetText(page.sheet.name)}!${shown}`, rank: hasFigure ? 0 : words.length };
    }),
  );
  return sortBy(hits, ["rank"]).map(({ line }) => line);
}
