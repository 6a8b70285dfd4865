import { type CellAddress, formatCell } from "../formula/address.ts";

// How `Cell.uncalculated` passes from a cell to those that read it.

const FOLLOWS = "depends on ";

/** The reason for a cell that reads a marked one. It names where the trouble starts, however far back that is. */
export function following(address: CellAddress, mark: string): string {
  return mark.startsWith(FOLLOWS) ? mark : `${FOLLOWS}${formatCell(address)} (${mark})`;
}

/** The cell that a reason made by `following` names. */
export const sourceOf = (mark: string): string | undefined =>
  mark.startsWith(FOLLOWS) ? /^.*?![A-Z]+\d+(?= \()/s.exec(mark.slice(FOLLOWS.length))?.[0] : undefined;
