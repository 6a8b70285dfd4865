import { ACROSS, DOWN } from "../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { groupBy } from "../../base/lists.ts";
import { formatArea } from "../../formula/address.ts";
import { differenceOf } from "./difference.ts";
import type { Outlier } from "./outliers.ts";

/** The same line of a block that is repeated, down a sheet or on several: equal columns under equal labels. */
function placeInBlock(scan: Scan, { block, first }: Fill): string | undefined {
  const labels = [0, -1].map((by) => scan.rowLabel(DOWN.step(first, by)));
  if (block.top !== block.bottom || labels.includes("")) return undefined;
  return JSON.stringify([block.left, block.right, labels]);
}

/**
 * Whole rows that differ, by one slip, from the same row of every other such block or sheet.
 *
 *     North!Profit   =B1-B2
 *     South!Profit   =B1-B2
 *     West!Profit    =B1+B2    found. Another rate or range is left, as each block has its own.
 */
export function siblingOutliers(scan: Scan): Outlier[] {
  return [...groupBy(scan.fills, (fill) => placeInBlock(scan, fill))].flatMap(([place, siblings]) => {
    const variants = [...groupBy(siblings, ({ formula }) => formula.pattern).values()];
    const [usual = [], [odd, second] = []] = variants.sort((a, b) => b.length - a.length);
    const [model] = usual;
    if (place === undefined || variants.length !== 2 || usual.length < 2 || !model || !odd || second) return [];
    const difference = differenceOf(odd.formula.term, model.formula.term, odd.first);
    // Blocks have their own lengths, rates and distances from shared rows. They share signs and periods.

    if (!["period", "sign", "plug", "operator"].includes(difference.kind)) return [];
    const source = `the same line of ${usual.length} other blocks, such as ${formatArea(model.block)}`;
    return [{ area: odd.block, difference, expected: model.formula, model: model.first, source, direction: ACROSS }];
  });
}
