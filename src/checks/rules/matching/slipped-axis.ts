import { ACROSS, type Direction, DOWN, isAmount } from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { keyOf } from "../../../analysis/structure/sums.ts";
import { areaAt, isCall, isOneCell } from "../../../analysis/structure/term.ts";
import { cornerOf, formatPosition } from "../../../formula/address.ts";
import { heightOf, widthOf } from "../../../formula/rect.ts";
import { defineRule, warnings } from "../../rule.ts";

function slipped(scan: Scan, { block, first, formula }: Fill): string | undefined {
  if (heightOf(block) < 2 || widthOf(block) < 2) return undefined;
  /** The reference to the first figure of the axis that runs this way, along the edge of the block. */
  const axisIn = (direction: Direction) => {
    const start = direction.cross.step(first, -1);
    const next = direction.step(start, 1);
    const reference = formula.references.find(
      (each) => isOneCell(each) && keyOf(cornerOf(areaAt(each, first))) === keyOf(start),
    );
    if (!reference || !isAmount(scan, next) || scan.number(next) === scan.number(start)) return undefined;
    const isHeld = !direction.axis(reference)[0].relative && !scan.graph.isReferenced(next);
    return { start, isHeld, isLoose: direction.cross.axis(reference)[0].relative };
  };
  const [top, side] = [axisIn(ACROSS), axisIn(DOWN)];
  if (!top || !side) return undefined;
  const held = [top, side].find(({ isHeld }) => isHeld);
  if (held) return `Every cell of this table reads ${formatPosition(held.start)}, and none the rest of that axis.`;
  // Each period may grow from the one before it, but no row multiplies the row above as well.
  return top.isLoose && formula.calls.some((call) => isCall(call, "*")) && (side.isLoose || scan.rowLabel(first) === "")
    ? `${formatPosition(top.start)} has no $, so the rows of this table read one another and not its axis.`
    : undefined;
}

/**
 * A two-way table whose anchors do not hold it to its axes.
 *
 *           10           12
 *     80    =$A$2*B$1    =$A$2*C$1    found, as is =A2*B1. With =$A2*B$1 it is left.
 *     100   =$A$2*B$1    =$A$2*C$1
 */
export const slippedAxis = defineRule({
  name: "slipped-axis",
  needs: "change",
  find: (scan, { change }) => warnings(change.fills, (fill) => slipped(scan, fill)),
});
