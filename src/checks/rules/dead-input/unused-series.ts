import { isAside, periodShape, says } from "../../../analysis/lexicon/lexicon.ts";
import { shortQuote } from "../../../analysis/reading/notation.ts";
import { DIRECTIONS, type Direction, DOWN, isActual, isAmount } from "../../../analysis/structure/lines.ts";
import type { Scan } from "../../../analysis/structure/scan.ts";
import { areaOf, type CellAddress, formatArea } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import { writtenInputs } from "../../evidence/inputs.ts";
import { isCalculated, type Series, seriesIn } from "../../evidence/series.ts";
import { type Fault, LONGEST_LABEL } from "../../rule.ts";

const MOST_LINES = 300;

const isLive = (scan: Scan, cell: CellAddress): boolean =>
  isAmount(scan, cell) && (isCalculated(scan, cell) || scan.graph.isReferenced(cell));

/** One figure for each period. A list of one figure for each person or product is plain data. */
function runsThroughPeriods(scan: Scan, { cells, direction }: Series): boolean {
  const shapes = cells.map((cell) => periodShape(direction.cross.label(scan, cell)));
  return cells.length > 1 && shapes.every((shape) => shape === shapes[0] && says("periodHeading", shape));
}

/** Every period's formula reads the same one of its figures, as when an anchor is on the wrong side. */
function isReadOnce(scan: Scan, { cells, values, area, direction }: Series): boolean {
  const [only, other] = cells.filter((cell) => scan.graph.isReferenced(cell));
  if (!only || other || cells.length < 3 || new Set(values).size === 1) return false;
  return scan.graph
    .dependents(areaOf(only))
    .some((readers) => direction.ends(readers).join() === direction.ends(area).join());
}

function faultOf(scan: Scan, line: Series): string | undefined {
  const { cells, last, direction } = line;
  if (isReadOnce(scan, line)) return "the formulas beside it all read the same one of its figures";
  if (cells.some((cell) => scan.graph.isReferenced(cell))) return undefined;
  // Assumptions may also stand side by side, each under its heading.
  const isUnderHeading =
    direction === DOWN &&
    cells.length === 1 &&
    scan.rowLabel(last) === "" &&
    [-1, 1].every((by) => scan.number(DOWN.step(last, by)) === undefined);
  const isInModel = [-1, 1].some((by) => isLive(scan, direction.cross.step(last, by)));
  return isInModel && (isUnderHeading || runsThroughPeriods(scan, line)) ? "no formula uses it" : undefined;
}

/**
 * Inputs of the change that stand in a table, beside rows that are used, and are not used themselves.
 *
 *               FY26   FY27
 *     Units     540    610    read by Revenue
 *     Returns   14     19     found. Under names in place of periods it is left, as plain data.
 */
export function unusedSeries(change: ChangeSet): Fault[] {
  const { scan, fills } = change;
  const linesIn = (direction: Direction) =>
    writtenInputs(change)
      .flatMap((cells) => seriesIn(scan, cells, direction))
      .slice(0, MOST_LINES);
  return (fills.length > 0 ? DIRECTIONS.flatMap(linesIn) : []).flatMap((line) => {
    const { label, area, last } = line;
    const fault = /\p{L}/u.test(label) ? faultOf(scan, line) : undefined;
    const message = `${shortQuote(label, LONGEST_LABEL)} (${formatArea(area)}) does not drive the model: ${fault}.`;
    return fault
      ? [{ severity: isAside(label) || isActual(scan, last) ? "note" : "warning", areas: [area], message }]
      : [];
  });
}
