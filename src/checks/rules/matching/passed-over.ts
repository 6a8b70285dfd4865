import { says, stemsOf } from "../../../analysis/lexicon/lexicon.ts";
import { feedsBack } from "../../../analysis/structure/evaluate.ts";
import { DOWN, isLike } from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { areaAt, isOneCell } from "../../../analysis/structure/term.ts";
import { areaOf, cornerOf } from "../../../formula/address.ts";
import { named } from "../../rule.ts";

/**
 * A formula that reads the line next to the one that is named for it, which nothing reads.
 *
 *     Rent, % of sales    4%
 *     Wages, % of sales   30%
 *     Wages               =B9*B1    found, unless another formula reads B2
 */
export function passedOver(scan: Scan, { block, first, formula }: Fill): string | undefined {
  if (block.top !== block.bottom || formula.references.length === 0) return undefined;
  // Earlier periods of a line are often read by its later ones.
  const last = { ...first, column: block.right };
  const stems = stemsOf(scan.rowLabel(first));
  const sharedWith = (label: string) => stemsOf(label).filter((stem) => stems.includes(stem)).length;
  for (const reference of stems.length > 0 ? formula.references.filter(isOneCell) : []) {
    const source = cornerOf(areaAt(reference, last));
    const namesake = [1, -1]
      .map((by) => DOWN.step(source, by))
      .find((cell) => {
        const isApart = cell.sheet !== first.sheet || (Math.abs(cell.row - first.row) > 1 && source.row !== first.row);
        if (!isApart || !scan.number(cell) || scan.number(cell) === scan.number(source)) return false;
        const [label, read] = [scan.rowLabel(cell), scan.rowLabel(source)];
        if (
          sharedWith(label) < stems.length ||
          read === "" ||
          sharedWith(read) === stems.length ||
          says("total", label)
        )
          return false;
        // The other line may be the same calculation, or a ratio of this one, shown beside its source.
        const isDerived = [source, last].some((each) => feedsBack(scan, [areaOf(cell)], each));
        return !scan.graph.isReferenced(cell) && isLike(scan, cell, source) && !isDerived;
      });
    if (namesake)
      return `This reads ${named(scan, source)}, and nothing reads ${named(scan, namesake)}, which is next to it.`;
  }
  return undefined;
}
