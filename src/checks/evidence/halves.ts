import { ACROSS } from "../../analysis/structure/lines.ts";
import { cached, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { keyOf } from "../../analysis/structure/sums.ts";
import { heightOf, widthOf } from "../../formula/rect.ts";

/**
 * Rows that change to a formula of as many references part of the way along. Neither part need be short enough to be
 * an outlier.
 *
 *     Stock   =B9-A9   =C9-B9   =-(D9-C9)   =-(E9-D9)
 */
export const halvesOf = cached((scan: Scan): readonly (readonly [Fill, Fill])[] => {
  const runs = scan.fills.filter(({ block }) => heightOf(block) === 1 && widthOf(block) > 1);
  const starts = new Map(runs.map((fill) => [keyOf(fill.first), fill]));
  return runs.flatMap((one) => {
    const other = starts.get(keyOf(ACROSS.step(one.first, widthOf(one.block))));
    return other?.formula.references.length === one.formula.references.length ? [[one, other] as const] : [];
  });
});
