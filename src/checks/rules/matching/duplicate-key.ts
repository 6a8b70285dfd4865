import { memoize } from "es-toolkit";
import { DOWN } from "../../../analysis/structure/lines.ts";
import type { Scan } from "../../../analysis/structure/scan.ts";
import { groupBy } from "../../../base/lists.ts";
import { type Area, coalesceCells, cornerOf, formatArea, formatCell } from "../../../formula/address.ts";
import { widthOf } from "../../../formula/rect.ts";
import { defineRule, quote } from "../../rule.ts";
import { folded, keyAt, keyIn, lookupsIn, sampleOf } from "./keys.ts";

/** A list with fewer distinct keys than this share is one of events, whose first for each key is sought on purpose. */
const MOSTLY_UNIQUE = 0.6;

/** The typed keys that a list has more than once, with their cells. */
function repeatsIn(scan: Scan, keys: Area) {
  const cells = scan.addressesIn(keys).filter((cell) => keyAt(scan, cell) !== undefined && !scan.formula(cell));
  const groups = [...groupBy(cells, (cell) => folded(keyAt(scan, cell) ?? ""))];
  return new Map(groups.length < MOSTLY_UNIQUE * cells.length ? [] : groups.filter(([, group]) => group.length > 1));
}

/**
 * An exact lookup of a key that its list has twice, with different results. It silently takes the first.
 *
 *     a   1
 *     b   2
 *     a   3    =VLOOKUP("a",A1:B3,2,FALSE)    found. Looking up "b" is left.
 */
export const duplicateKey = defineRule({
  name: "duplicate-key",
  needs: "values",
  *find(scan) {
    const repeatsOf = memoize((keys: Area) => repeatsIn(scan, keys), { getCacheKey: formatArea });
    for (const fill of scan.fills) {
      for (const { sought, table, keys, results, isExact } of lookupsIn(scan, fill)) {
        const slides = table.rows[0].relative && fill.block.top < fill.block.bottom;
        if (!isExact || !results || widthOf(keys) > 1 || widthOf(results) > 1 || slides) continue;
        const repeats = repeatsOf(keys);
        const resultAt = (row: number) => keyAt(scan, DOWN.step(cornerOf(results), row - keys.top));
        const hits = (repeats.size > 0 ? sampleOf(fill) : []).flatMap((cell) => {
          const key = keyIn(scan, sought, cell);
          const [taken, ...others] = (key !== undefined && repeats.get(folded(key))) || [];
          const other = taken && others.find(({ row }) => ![undefined, resultAt(taken.row)].includes(resultAt(row)));
          return taken && other ? { cell, key, taken, other } : [];
        });
        const [hit] = hits;
        if (!hit) continue;
        const message = `${quote(String(hit.key))} is in both ${formatCell(hit.taken)} and ${formatCell(hit.other)}, with different results, and this takes only one.`;
        yield { severity: "warning", ifNew: "note", areas: coalesceCells(hits.map(({ cell }) => cell)), message };
      }
    }
  },
});
