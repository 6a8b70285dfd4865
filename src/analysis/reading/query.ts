import { parseNumber } from "numfmt";
import { displayText } from "../../workbook/display.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Cell } from "../../workbook/snapshot.ts";
import { revealCharacters } from "../invisible.ts";
import { isDate } from "../structure/headings.ts";
import { EXACT, valueText } from "./notation.ts";

/** Fewer digits than this occur inside most numbers, so they have to be the whole of one. */
const FEWEST_DIGITS_OF_A_PART = 3;

export interface Query {
  matchesText(text: string): boolean;
  matchesCell(cell: Cell): boolean;
}

const normalise = (text: string) => text.toLowerCase().replace(/\s+/g, " ");
const figureIn = (text: string) => text.replace(/[^\d.%]/g, "");

function numberMatcher(term: string, date1904: boolean): (cell: Cell, value: number) => boolean {
  const shown = (cell: Cell) => normalise(displayText(cell.value, cell.style?.numberFormat, date1904));
  const inDate = (cell: Cell) =>
    shown(cell).includes(term) || valueText(cell, { digits: EXACT, date1904 }).includes(term);
  if (!/\d/.test(term)) return (cell) => isDate(cell) && inDate(cell);
  const wanted = parseNumber(term)?.value;
  if (typeof wanted !== "number") return (cell) => (isDate(cell) ? inDate(cell) : shown(cell).includes(term));
  const isLong = term.replace(/\D/g, "").replace(/^0+/, "").length >= FEWEST_DIGITS_OF_A_PART;
  const decimals = (/\.(\d+)/.exec(term)?.[1]?.length ?? 0) + (term.includes("%") ? 2 : 0);
  const tolerance = isLong ? 0.5 * 10 ** -decimals : 1e-12;
  return (cell, value) => {
    // A cost is sought without the sign that a statement gives it.
    if (Math.abs((wanted < 0 ? value : Math.abs(value)) - wanted) <= tolerance) return true;
    if (cell.style?.numberFormat === undefined || (wanted < 0 && value >= 0)) return false;
    return isDate(cell) ? isLong && inDate(cell) : figureIn(shown(cell)) === figureIn(term);
  };
}

function parseTerm(term: string, date1904: boolean): Query {
  const bare = term.replaceAll("$", "") || term;
  const asNumber = /^[\d.]+$/.test(term) && new RegExp(`(?<![a-z\\d.])${term.replaceAll(".", "\\.")}(?![\\d.]*\\d)`);
  const matchesText = (text: string) =>
    normalise(text).includes(term) || normalise(revealCharacters(text)).includes(term);
  const matchesFormula = (formula: string) => {
    const text = normalise(formula);
    // Anchors are ignored, and the 5 of A5 or of 0.25 is not the number 5.
    return asNumber
      ? asNumber.test(text.replaceAll("$", ""))
      : text.includes(term) || text.replaceAll("$", "").includes(bare);
  };
  const matchesNumber = numberMatcher(term, date1904);
  return {
    matchesText,
    matchesCell(cell) {
      const { value, formula } = cell;
      if (formula !== undefined && matchesFormula(formula)) return true;
      if (typeof value === "number") return matchesNumber(cell, value);
      return value !== null && matchesText(typeof value === "string" ? value : displayText(value));
    },
  };
}

/** Plain text in any case, with `|` between alternatives. A number also matches what rounds to it or is shown as it. */
export function parseQuery(text: string, date1904: boolean): Query {
  if (text.trim() === "") refuse("A search needs a query: a word, a number or part of a formula.");
  const alternatives = normalise(text)
    .split("|")
    .map((term) => term.trim())
    .filter(Boolean);
  const terms = (alternatives.length > 0 ? alternatives : [text]).map((term) => parseTerm(term, date1904));
  return {
    matchesText: (candidate) => terms.some((term) => term.matchesText(candidate)),
    matchesCell: (cell) => terms.some((term) => term.matchesCell(cell)),
  };
}
