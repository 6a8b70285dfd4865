import { range, takeWhile } from "es-toolkit";
import { ACROSS, between } from "../../analysis/structure/lines.ts";
import { AreaSet, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { areaOf, type CellAddress, cornerOf, formatRect } from "../../formula/address.ts";
import { defineRule, type Fault, named } from "../rule.ts";

const LONGEST_ROW = 60;

function flexesOnePeriod(scan: Scan, { block }: Fill, input: CellAddress): Fault | undefined {
  const later = takeWhile(
    range(1, LONGEST_ROW).map((by) => ACROSS.step(input, by)),
    (cell) => scan.number(cell) === scan.number(input) && scan.graph.isReferenced(cell),
  );
  const [next, last] = [later[0], later.at(-1)];
  if (!next || !last || later.length < 2 || new AreaSet(scan.graph.downstream([areaOf(input)])).has(next)) return;
  return {
    severity: "warning",
    ifNew: "note",
    sharesCells: true,
    areas: [block.fills ?? block],
    message: `This table varies ${named(scan, input)} alone. The later periods in ${formatRect(between(next, last))} hold the same figure and do not follow it.`,
  };
}

/**
 * A data table that varies only the first period of an assumption.
 *
 *     Growth   7%   7%    7%     found, for a table over B1
 *     Growth   7%   =B1   =C1    left
 */
export const partialSensitivity = defineRule({
  name: "partial-sensitivity",
  needs: "values",
  find: (scan) =>
    scan.fills
      .filter(({ block, first }) => block.fills && scan.cell(first)?.mode === "data-table")
      .flatMap((fill) =>
        scan.areasReadBy(fill.first).flatMap((area) => flexesOnePeriod(scan, fill, cornerOf(area)) ?? []),
      ),
});
