import { reads } from "../../../analysis/lexicon/figure-words.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { areaAt, isCall, isOneCell, type Term } from "../../../analysis/structure/term.ts";
import { type CellAddress, cornerOf } from "../../../formula/address.ts";
import { named } from "../../rule.ts";
import { lookupsIn } from "../matching/keys.ts";

const SIGNS: Readonly<Record<string, string>> = { $: "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR" };
/** "ALL" and "TOP" are currencies too, and far more often words. */
const CODES = Intl.supportedValuesOf("currency").filter((code) => !["ALL", "TOP", "CUP"].includes(code));
const CURRENCY = new RegExp(`(?<![A-Za-z])(?:${CODES.join("|")})(?![A-Za-z])|(?<![A-Z])[$€£¥₹]`, "g");

export const currenciesIn = (text: string): string[] =>
  (text.match(CURRENCY) ?? []).map((found) => SIGNS[found] ?? found);

/** So much of `to` for one of `from`. "EUR/USD" is left out, since people write it both ways. */
function quoteIn(label: string): { from?: string; to?: string } | undefined {
  const [one, other] = currenciesIn(label);
  const [before = "", between = ""] = label.split(CURRENCY);
  const isPer = (text: string) => reads("per", text.replace(/1\s*$/, ""));
  const isOne = /(?<![\d.,])1\s*$/.test(before) || /^\s*1\b/.test(between);
  if (!one) return undefined;
  if (!other && !isPer(before) && isPer(between.trim().split(" ")[0] ?? "")) return { to: one };
  if (!other) return isPer(before) || (isOne && between.includes("=")) ? { from: one } : undefined;
  if (isPer(between)) return { to: one, from: other };
  return isOne || reads("into", between) ? { from: one, to: other } : undefined;
}

/** The one currency that a cell's labels or format name. */
function currencyOf(scan: Scan, cell: CellAddress): string | undefined {
  const [heading, label] = [scan.columnLabel(cell), scan.rowLabel(cell)].map(currenciesIn);
  const found = new Set(heading?.length ? heading : label);
  return found.size === 1 ? [...found][0] : undefined;
}

/** The cell whose label says how a rate is quoted: its own, or that of the list which it is looked up in. */
function quoted(scan: Scan, fill: Fill, term: Term) {
  const cell = term.kind === "reference" && isOneCell(term) ? cornerOf(areaAt(term, fill.first)) : undefined;
  const formula = cell && scan.formula(cell);
  const source = cell ? formula && { ...fill, first: cell, formula } : term.kind === "call" ? fill : undefined;
  const list = source && lookupsIn(scan, source)[0]?.results;
  const places = [cell ?? [], list ? { ...cornerOf(list), row: list.top + 1 } : []].flat();
  return places.flatMap((at) => {
    const quote = quoteIn(scan.rowLabel(at)) ?? quoteIn(scan.columnLabel(at));
    return quote ? { ...quote, at } : [];
  })[0];
}

/** An exchange rate is a ratio of units, which cancel only one way round. */
export function invertedRate(scan: Scan, fill: Fill): string | undefined {
  const products = fill.formula.calls.filter((call) => isCall(call, "*", "/"));
  const target = products.length > 0 ? currencyOf(scan, fill.first) : undefined;
  for (const { name, operands } of products) {
    const sources = operands.map((operand) =>
      operand.kind === "reference" ? currencyOf(scan, cornerOf(areaAt(operand, fill.first))) : undefined,
    );
    if (sources.every((source) => source === target)) continue;
    const rates = operands.map((operand) => quoted(scan, fill, operand));
    const at = name === "/" ? 1 : rates.findIndex(Boolean);
    const [rate, source] = [rates[at], sources[1 - at]];
    if (!rate || rates[1 - at]) continue;

    const [from, to] = name === "*" ? [rate.from, rate.to] : [rate.to, rate.from];
    if (source !== target && ((from && from === target) || (to && to === source)))
      return `This ${name === "*" ? "multiplies" : "divides"} by ${named(scan, rate.at)}, which converts the other way.`;
  }
  return undefined;
}
