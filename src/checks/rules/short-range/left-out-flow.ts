import { ACROSS, DOWN, isAmount, moveTo } from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { keyOf } from "../../../analysis/structure/sums.ts";
import { areaAt, type Call, isCall, isOneCell } from "../../../analysis/structure/term.ts";
import { cornerOf, formatPosition } from "../../../formula/address.ts";
import { heightOf, sizeOf } from "../../../formula/rect.ts";
import { type Fault, place } from "../../rule.ts";

/**
 * A return that takes in all of a line of flows but its last, which nothing else reads.
 *
 *     Cash flow   =B8   =C8   =D8   =E8
 *     IRR         =IRR(B9:D9)             found. A terminal year, which another formula reads, is left.
 */
export function flowLeftOut(scan: Scan, { block, first }: Fill, call: Call): Fault | undefined {
  const flows = call.operands[isCall(call, "NPV", "XNPV") ? 1 : 0];
  if (flows?.kind !== "reference" || isOneCell(flows) || sizeOf(block) > 1) return undefined;
  const range = areaAt(flows, first);
  const direction = heightOf(range) > 1 ? DOWN : ACROSS;
  const last = moveTo(cornerOf(range), direction, direction.ends(range)[1]);
  const next = direction.step(last, 1);
  const isFlow = scan.number(next) && scan.formula(next) === scan.formula(last) && keyOf(next) !== keyOf(first);
  if (!isFlow || isAmount(scan, direction.step(next, 1)) || scan.graph.isReferenced(next)) return undefined;
  const message = `${call.name} takes in ${place(range, first)} and leaves out the last flow, in ${formatPosition(next)}.`;
  return { severity: "warning", areas: [block], message };
}
