import { memoize } from "es-toolkit";
import type { Scan } from "../../../analysis/structure/scan.ts";
import { areaAt, isCall } from "../../../analysis/structure/term.ts";
import { groupBy } from "../../../base/lists.ts";
import { type Area, type CellAddress, coalesceCells, formatArea, formatCell } from "../../../formula/address.ts";
import { defineRule, type Fault, quote } from "../../rule.ts";
import { keyIn, sampleOf, selectionOf } from "./keys.ts";

const tidied = (text: string): string => text.replace(/[\s\u200b\ufeff]+/g, " ").trim();

/** A date or a number that Excel did not take for one. */
const isFigure = (text: string): boolean => /^[^\p{L}]*\d[^\p{L}]*$/u.test(text);

interface Dirt {
  readonly cell: CellAddress;
  readonly text: string;
}

/** The typed texts of a range that a criterion may pass over: those with stray spaces, and figures among numbers. */
function dirtIn(scan: Scan, area: Area): { spaced: Dirt[]; figures: Dirt[] } {
  const [spaced, figures]: [Dirt[], Dirt[]] = [[], []];
  let numbers = 0;
  for (const { row, column, cell } of scan.cellsIn(area)) {
    const { value: text, formula } = cell;
    if (typeof text === "number") numbers++;
    if (typeof text !== "string" || formula !== undefined) continue;
    if (tidied(text) !== text) spaced.push({ cell: { sheet: area.sheet, row, column }, text });
    // A heading has no number before it.
    if (numbers > 0 && isFigure(text)) figures.push({ cell: { sheet: area.sheet, row, column }, text });
  }
  return { spaced, figures: numbers > figures.length ? figures : [] };
}

const fault = (dirt: readonly [Dirt, ...Dirt[]], problem: string, reader: CellAddress): Fault => ({
  severity: "warning",
  areas: coalesceCells(dirt.map(({ cell }) => cell)),
  message: `${quote(dirt[0].text)} ${problem}, so ${formatCell(reader)} leaves its row out.`,
});

/**
 * Entries of a list that SUMIFS and its kin pass over without a sign.
 *
 *     2 Mar 2026     East      100
 *     3 Mar 2026     "East "   400    found, if a criterion is "East"
 *     "2026-03-06"   East      600    found, if a criterion is a first or last date
 */
export const dirtyData = defineRule({
  name: "dirty-data",
  needs: "values",
  isIndirect: true,
  *find(scan) {
    const dirtOf = memoize((area: Area) => dirtIn(scan, area), { getCacheKey: formatArea });
    for (const fill of scan.fills) {
      for (const [range, criterion] of fill.formula.calls.flatMap((call) => selectionOf(call)?.criteria ?? [])) {
        if (range?.kind !== "reference") continue;
        const { spaced, figures } = dirtOf(areaAt(range, fill.first));
        const lead = isCall(criterion, "&") ? criterion.operands[0] : criterion;
        const [figure, ...more] = figures;
        if (figure && /^[<>](?!>)/.test(String(keyIn(scan, lead, fill.first))))
          yield fault([figure, ...more], "is text among numbers or dates", fill.first);
        if (spaced.length === 0) continue;
        const readers = new Map(
          sampleOf(fill).map((cell) => [String(keyIn(scan, criterion, cell)).toLowerCase(), cell]),
        );
        for (const [key, dirt] of groupBy(spaced, ({ text }) => text.toLowerCase())) {
          const reader = readers.has(key) ? undefined : readers.get(tidied(key));
          if (reader) yield fault(dirt, "has a stray space", reader);
        }
      }
    }
  },
});
