import type { Reader } from "../../../analysis/graph/graph.ts";
import { mergeAreas } from "../../../analysis/graph/merge.ts";
import { isAside, says } from "../../../analysis/lexicon/lexicon.ts";
import { saysCheck } from "../../../analysis/structure/checks.ts";
import { digitsOf } from "../../../analysis/structure/evaluate.ts";
import { isYear, textOf } from "../../../analysis/structure/headings.ts";
import { namesMeasure } from "../../../analysis/structure/key-outputs.ts";
import { ACROSS, DOWN } from "../../../analysis/structure/lines.ts";
import { AreaSet, type Scan } from "../../../analysis/structure/scan.ts";
import { linkAt } from "../../../analysis/structure/sums.ts";
import { areaOver, isCall } from "../../../analysis/structure/term.ts";
import { groupBy, splitWhere } from "../../../base/lists.ts";
import { type Area, areaOf, type CellAddress, cornerOf, formatCell } from "../../../formula/address.ts";
import { LAST_COLUMN, LAST_ROW, sizeOf } from "../../../formula/rect.ts";
import {
  type Assumption,
  assumptionsOf,
  copiesOf,
  isApplied,
  isSingle,
  mayReadAnything,
  sharesWord,
  titlesOver,
} from "../../evidence/assumptions.ts";
import { fillsByConstant, spellingsOf } from "../../evidence/constants.ts";
import { isHistory } from "../../evidence/history.ts";
import { isCalculated, isDataSheet } from "../../evidence/series.ts";
import { type Context, type Fault, figure, listed, named } from "../../rule.ts";

const DEEPEST_ECHO = 4;
/** A workbook with more unread lists keeps them for reference, as it does tables of constants. */
const MOST_LISTS = 12;
const LIST_REACH = 8;
const TELLING_DIGITS = 4;

/** A formula that only shows what it reads again: a link, or a caption. */
function isEcho(scan: Scan, { block }: Reader): boolean {
  const first = cornerOf(block);
  const isCaption =
    typeof scan.cell(first)?.value === "string" && isCall(scan.formula(first)?.term, "&", "CONCATENATE", "CONCAT");
  return block.top === block.bottom && (isCaption || linkAt(scan, first)?.weight === 1);
}

/** A step worked out within the list of inputs itself, on the way to the model. */
function isWorking(scan: Scan, { block }: Reader, input: Area): boolean {
  const first = cornerOf(block);
  const isInList = block.sheet === input.sheet && sizeOf(block) === 1 && Math.abs(block.top - input.top) <= LIST_REACH;
  const label = isInList ? scan.rowLabel(first) : "";
  return label !== "" && !namesMeasure(label) && !saysCheck(label) && !isAside(label);
}

/** Whether it reaches a formula that is not one of those that lead nowhere by themselves. */
function isUsed(scan: Scan, area: Area, leadsOn: (reader: Reader) => boolean, depth = 0): boolean {
  return scan.graph
    .readers(area)
    .some(
      (reader) =>
        !leadsOn(reader) ||
        depth === DEEPEST_ECHO ||
        isUsed(scan, { ...reader.rect, sheet: reader.block.sheet }, leadsOn, depth + 1),
    );
}

/** What OFFSET may read from where it starts. Undefined if INDIRECT may read anything. */
function blindSpots(scan: Scan): AreaSet | undefined {
  if (mayReadAnything(scan)) return undefined;
  const computed = scan.fills.filter(({ block }) => block.refers.computed);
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
  const isReported = isHistory(scan, { ...first, column: area.right });
  return isAside(label) || isYear(value) || isReported || words.some((text) => says("note", text));
}

const usesOf = (scan: Scan, { value }: Assumption) =>
  spellingsOf(value).flatMap((form) => fillsByConstant(scan).get(form) ?? []);

/** Where the model gets the figure instead. */
function bypassOf(scan: Scan, input: Assumption): string | undefined {
  if (!isSingle(input)) return undefined;
  const copy = copiesOf(scan, input).find(
    (cell) =>
      scan.typedNumber(cell) !== undefined &&
      (scan.number(cell) === input.value || digitsOf(input.value) >= TELLING_DIGITS) &&
      (digitsOf(input.value) >= TELLING_DIGITS || sharesWord(scan, input, cell)) &&
      scan.graph.isReferenced(cell),
  );
  if (copy) return `The formulas read ${formatCell(copy)}, where ${figure(input.value)} is typed again.`;
  const [use] = usesOf(scan, input);
  const isTelling = use && (digitsOf(input.value) > 1 || sharesWord(scan, input, use.fill.first));
  return isTelling ? `${named(scan, use.fill.first)} has ${use.constant} typed into its formula.` : undefined;
}

const isUnderInputsTitle = (scan: Scan, cell: CellAddress): boolean =>
  says("assumptions", `${cell.sheet} ${titlesOver(scan, cell)}`);

/** The inputs of one column, or of one span of periods, and those of them that drive nothing. */
interface List {
  readonly inputs: readonly Assumption[];
  readonly dead: ReadonlySet<Assumption>;
}

function isAmongDrivers(scan: Scan, input: Assumption, { inputs, dead }: List): boolean {
  const peers = inputs.filter((other) => other !== input && Math.abs(other.first.row - input.first.row) <= LIST_REACH);
  const live = peers.filter((other) => !dead.has(other));
  return live.length >= 2 && live.length * 2 >= peers.length && live.some(({ area }) => isApplied(scan, area));
}

/** It stands where a reader would take it for a driver: among inputs that are, or between rows of the calculation. */
function looksLive(scan: Scan, input: Assumption, list: List): boolean {
  const { first, area, shape } = input;
  const last = { ...first, column: area.right };
  const isTitled = () => isUnderInputsTitle(scan, first);
  if (shape === "lone") return isAmongDrivers(scan, input, list) || isTitled();
  if (shape === "tabled") {
    const isBesideDriver = [-1, 1]
      .map((by) => ACROSS.step(first, by))
      .some((cell) => scan.typedNumber(cell) !== undefined && isApplied(scan, areaOf(cell)));
    return isTitled() && (isBesideDriver || isAmongDrivers(scan, input, list));
  }
  if (isTitled() && isAmongDrivers(scan, input, list)) return true;
  const isLive = (by: number) =>
    isCalculated(scan, DOWN.step(last, by)) ||
    scan.graph.readers({ ...area, top: area.top + by, bottom: area.top + by }).length > 0;
  // A typed series beside a calculation is as often there to be compared with it.
  return (
    shape === "level" && !isDataSheet(scan, first.sheet) && [-1, 1].every((side) => isLive(side) || isLive(2 * side))
  );
}

function listOf(scan: Scan, inputs: readonly Assumption[], unseen: AreaSet): List {
  const isIdle = (input: Assumption, leadsOn: (reader: Reader) => boolean) =>
    !unseen.overlaps(input.area) && !isUsed(scan, input.area, leadsOn);
  const idle = inputs.filter((input) =>
    isIdle(input, (reader) => isEcho(scan, reader) || isWorking(scan, reader, input.area)),
  );
  // A list whose workings all end there is a calculation of its own, and they are its results.
  const isCutOff = (input: Assumption) =>
    sizeOf(input.area) === 1 &&
    isUnderInputsTitle(scan, input.first) &&
    isAmongDrivers(scan, input, { inputs, dead: new Set(idle) });
  return {
    inputs,
    dead: new Set(idle.filter((input) => isIdle(input, (reader) => isEcho(scan, reader)) || isCutOff(input))),
  };
}

/** The same thing in another unit stands next to it, and is what the model uses. */
const isRestated = (input: Assumption, { inputs, dead }: List): boolean =>
  inputs.some(
    (other) => other.label === input.label && Math.abs(other.first.row - input.first.row) === 1 && !dead.has(other),
  );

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
  const columns = groupBy(
    assumptionsOf(scan).filter(({ shape }) => shape !== "entry"),
    ({ first, area }) => `${area.left} ${area.right} ${first.sheet}`,
  );
  for (const column of columns.values()) {
    const list = listOf(scan, column, unseen);
    // =24.5*175.1 is a result with its workings, which is there to be read.
    const isResult = (input: Assumption) => scan.formula(input.first) !== undefined && !bypassOf(scan, input);
    const suspects = [...list.dead].filter(
      (input) => !isTold(input) && !isMemo(scan, input) && !isResult(input) && !isRestated(input, list),
    );
    const runs = splitWhere(suspects, (a, b) => b.first.row > a.first.row + 2)
      .map((run) => ({ run, bypass: run.map((input) => bypassOf(scan, input)).find(Boolean) }))
      .filter(({ run, bypass }) => bypass || run.some((input) => looksLive(scan, input, list)));
    // The unread inputs of one list are one finding. One that was bypassed has its own cause, and its own remedy.
    const groups = splitWhere(runs, (a, b) => {
      const gap = (b.run[0]?.first.row ?? 0) - (a.run.at(-1)?.first.row ?? 0);
      return a.bypass !== undefined || b.bypass !== undefined || gap > LIST_REACH;
    });
    for (const group of groups) {
      const [run, bypass] = [group.flatMap((each) => each.run), group[0]?.bypass];
      const ends = run.flatMap(({ area }) => scan.graph.readers(area)).filter((reader) => !isEcho(scan, reader));
      const cause = ends[0]
        ? `It reaches ${named(scan, cornerOf(ends[0].block))}, and no further than this list.`
        : "No calculation reads what is typed here.";
      const names = listed(run.map(({ first }) => named(scan, first)));
      const message = `${names} ${run.length > 1 ? "drive" : "drives"} nothing. ${bypass ?? cause}`;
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
