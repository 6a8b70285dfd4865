import { range, takeWhile } from "es-toolkit";
import { feedsBack } from "../../analysis/structure/evaluate.ts";
import { ACROSS, between } from "../../analysis/structure/lines.ts";
import { AreaSet, cellsOf, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { type Area, areaOf, type CellAddress, cornerOf, formatRect } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { defineRule, type Fault, named } from "../rule.ts";

const LONGEST_ROW = 60;
const AXIS_REACH = 10;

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

/** Excel puts each value into the input in turn, so an axis that follows the input shifts under the table. */
function movingAxis(scan: Scan, table: Area, input: CellAddress): Fault | undefined {
  const axes = [
    { ...table, top: table.top - 1, bottom: table.top - 1 },
    { ...table, left: table.left - 1, right: table.left - 1 },
  ];
  const follows = (cell: CellAddress) => feedsBack(scan, scan.areasReadBy(cell), input, AXIS_REACH);
  // In a table of one input, the other edge holds the results, which follow it by right.
  const isAxis = (axis: Area) => scan.areasReadBy(cornerOf(table)).length > 1 && sizeOf(axis) > 1;
  const axis = axes.filter(isAxis).find((each) => cellsOf([each]).some(follows));
  const message = `The values that this table tries are worked out from ${named(scan, input)}, which it changes as it calculates, so its results are for other values than it shows.`;
  return axis && { severity: "warning", ifNew: "note", sharesCells: true, areas: [axis, table], message };
}

function movesNothing(scan: Scan, table: Area, input: CellAddress): Fault | undefined {
  const isRead = scan.graph
    .readers(areaOf(input))
    .some(({ block }) => scan.cell(cornerOf(block))?.mode !== "data-table");
  const message = `This table varies ${named(scan, input)}, which no formula reads.`;
  return isRead ? undefined : { severity: "warning", ifNew: "note", sharesCells: true, areas: [table], message };
}

/**
 * A data table that varies only the first period of an assumption, an input that nothing reads, or its own axis.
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
      .flatMap((fill) => {
        const table = fill.block.fills ?? fill.block;
        return scan
          .areasReadBy(fill.first)
          .map(cornerOf)
          .flatMap(
            (input) =>
              movingAxis(scan, table, input) ??
              movesNothing(scan, table, input) ??
              flexesOnePeriod(scan, fill, input) ??
              [],
          );
      }),
});
