import { mergeAreas } from "../../../analysis/graph/merge.ts";
import { isAside, says } from "../../../analysis/lexicon/lexicon.ts";
import { digitsOf } from "../../../analysis/structure/evaluate.ts";
import { isYear, textOf } from "../../../analysis/structure/headings.ts";
import { DOWN, isActual } from "../../../analysis/structure/lines.ts";
import { AreaSet, type Scan } from "../../../analysis/structure/scan.ts";
import { linkAt } from "../../../analysis/structure/sums.ts";
import { areaOver, isCall } from "../../../analysis/structure/term.ts";
import { groupBy, splitWhere } from "../../../base/lists.ts";
import { type Area, cornerOf, formatCell } from "../../../formula/address.ts";
import { LAST_COLUMN, LAST_ROW, sizeOf } from "../../../formula/rect.ts";
import {
  type Assumption,
  assumptionsOf,
  copiesOf,
  isApplied,
  sharesWord,
  titlesOver,
} from "../../evidence/assumptions.ts";
import { fillsByConstant, spellingsOf } from "../../evidence/constants.ts";
import { isCalculated, isDataSheet } from "../../evidence/series.ts";
import { type Context, type Fault, figure, listed, named } from "../../rule.ts";

const DEEPEST_ECHO = 3;
/** A workbook with more unread lists keeps them for reference, as it does tables of constants. */
const MOST_LISTS = 12;
const LIST_REACH = 8;
const TELLING_DIGITS = 4;

/** Read by a formula that does more than show it again. */
function isUsed(scan: Scan, area: Area, depth = 0): boolean {
  return scan.graph.readers(area).some(({ block, rect }) => {
    const isEcho = sizeOf(block) === 1 && linkAt(scan, cornerOf(block))?.weight === 1;
    return !isEcho || depth === DEEPEST_ECHO || isUsed(scan, { ...rect, sheet: block.sheet }, depth + 1);
  });
}

/** What OFFSET may read from where it starts. Undefined if INDIRECT may read anything. */
function blindSpots(scan: Scan): AreaSet | undefined {
  const computed = scan.fills.filter(({ block }) => block.refers.computed);
  if (computed.some(({ formula }) => !formula.calls.some((call) => isCall(call, "OFFSET")))) return undefined;
  const starts = computed.flatMap(({ block, formula }) =>
    formula.calls.flatMap(({ name, operands: [start] }) =>
      name === "OFFSET" && start?.kind === "reference" ? areaOver(start, block) : [],
    ),
  );
  return new AreaSet(
    starts.flatMap((area) => [
      { ...area, right: LAST_COLUMN },
      { ...area, bottom: LAST_ROW },
    ]),
  );
}

/** Its label, its title or a remark beside it says that it is only there to be read. */
function isMemo(scan: Scan, { first, area, label, value }: Assumption): boolean {
  const remark = textOf(scan.cell({ ...first, column: area.right + 1 })) ?? "";
  const words = [titlesOver(scan, first)[0] ?? "", scan.columnLabel(first), remark];
  return isAside(label) || isYear(value) || isActual(scan, first) || words.some((text) => says("note", text));
}

const usesOf = (scan: Scan, { value }: Assumption) =>
  spellingsOf(value).flatMap((form) => fillsByConstant(scan).get(form) ?? []);

/** Where the model gets the figure instead. */
function bypassOf(scan: Scan, input: Assumption): string | undefined {
  const copy = copiesOf(scan, input).find(
    (cell) =>
      scan.typedNumber(cell) !== undefined &&
      (digitsOf(input.value) >= TELLING_DIGITS || sharesWord(scan, input, cell)) &&
      scan.graph.isReferenced(cell),
  );
  if (copy) return `The formulas read ${formatCell(copy)}, where ${figure(input.value)} is typed again.`;
  const [use] = usesOf(scan, input);
  const isTelling = use && (digitsOf(input.value) > 1 || sharesWord(scan, input, use.fill.first));
  return isTelling ? `${named(scan, use.fill.first)} has ${use.constant} typed into its formula.` : undefined;
}

/** It stands where a reader would take it for a driver: among inputs that are, or between rows of the calculation. */
function looksLive(scan: Scan, input: Assumption, column: readonly Assumption[], dead: ReadonlySet<Assumption>) {
  const { first, area } = input;
  if (sizeOf(area) > 1) {
    const last = { ...first, column: area.right };
    const isLive = (by: number) =>
      isCalculated(scan, DOWN.step(last, by)) || scan.graph.isReferenced(DOWN.step(last, by));
    return !isDataSheet(scan, first.sheet) && [-1, 1].every((side) => isLive(side) || isLive(2 * side));
  }
  const peers = column.filter((other) => other !== input && Math.abs(other.first.row - first.row) <= LIST_REACH);
  const live = peers.filter((other) => !dead.has(other));
  const isAmongDrivers =
    live.length >= 2 && live.length * 2 >= peers.length && live.some(({ area }) => isApplied(scan, area));
  return isAmongDrivers || says("assumptions", `${first.sheet} ${titlesOver(scan, first)}`);
}

/**
 * The assumptions of a whole workbook that drive nothing. With no change to say what was meant to be wired up, it takes
 * a copy that the formulas read instead, or a place among inputs that do work.
 *
 *     Growth     6%
 *     Tax rate   25%      found, if the other two are read, or a row of 25% is
 *     Margin     30%
 */
export function unreadAssumptions(scan: Scan, { isReported }: Context): Fault[] {
  const unseen = scan.fills.length > 0 && scan.snapshot.unread.every(({ what }) => what) ? blindSpots(scan) : undefined;
  if (!unseen) return [];
  const faults: Fault[] = [];
  // Where its figure is typed into a formula, that formula is the fault.
  const isTold = (input: Assumption) =>
    isReported(input.first) || usesOf(scan, input).some(({ fill }) => isReported(fill.first));
  const columns = groupBy(assumptionsOf(scan), ({ first, area }) => `${area.left} ${area.right} ${first.sheet}`);
  for (const column of columns.values()) {
    const dead = new Set(column.filter(({ area }) => !unseen.overlaps(area) && !isUsed(scan, area)));
    // =24.5*175.1 is a result with its workings, which is there to be read.
    const isResult = (input: Assumption) => scan.formula(input.first) !== undefined && !bypassOf(scan, input);
    const suspects = [...dead].filter((input) => !isTold(input) && !isMemo(scan, input) && !isResult(input));
    const runs = splitWhere(suspects, (a, b) => b.first.row > a.first.row + 2)
      .map((run) => ({ run, bypass: run.map((input) => bypassOf(scan, input)).find(Boolean) }))
      .filter(({ run, bypass }) => bypass || run.some((input) => looksLive(scan, input, column, dead)));
    // The unread inputs of one list are one finding. One that was bypassed has its own cause, and its own remedy.
    const lists = splitWhere(runs, (a, b) => {
      const gap = (b.run[0]?.first.row ?? 0) - (a.run.at(-1)?.first.row ?? 0);
      return a.bypass !== undefined || b.bypass !== undefined || gap > LIST_REACH;
    });
    for (const list of lists) {
      const [run, bypass] = [list.flatMap((each) => each.run), list[0]?.bypass];
      const names = listed(run.map(({ first }) => named(scan, first)));
      const message = `${names} ${run.length > 1 ? "drive" : "drives"} nothing. ${bypass ?? "No calculation reads what is typed here."}`;
      faults.push({
        severity: "warning",
        areas: mergeAreas(
          run.map(({ area }) => area),
          scan.graph.scope,
        ),
        message,
      });
    }
  }
  return faults.length > MOST_LISTS ? faults.map((fault) => ({ ...fault, severity: "note" })) : faults;
}
