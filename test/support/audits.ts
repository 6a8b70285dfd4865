import { formatPosition, parseArea } from "../../src/formula/address.ts";
import { positionsIn } from "../../src/formula/rect.ts";

/** The error or warning on each cell that has one, by `Sheet!B4` without quotes. */
export function flaggedCells({ findings }) {
  const flagged = new Map();
  for (const finding of findings.filter(({ severity }) => severity !== "note")) {
    for (const area of finding.cells.map((text) => parseArea(text))) {
      for (const position of positionsIn(area)) flagged.set(`${area.sheet}!${formatPosition(position)}`, finding);
    }
  }
  return flagged;
}
