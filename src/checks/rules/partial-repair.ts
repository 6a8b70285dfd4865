import { difference, uniqBy } from "es-toolkit";
import { textOf } from "../../analysis/structure/headings.ts";
import { between, DIRECTIONS, type Direction, isActual } from "../../analysis/structure/lines.ts";
import { AreaSet, cellsOf, type Formula } from "../../analysis/structure/scan.ts";
import { keyOf } from "../../analysis/structure/sums.ts";
import { numberIn, operandsIn } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import { someOf } from "../../base/wording.ts";
import { type CellAddress, coalesceCells, cornerOf, formatArea } from "../../formula/address.ts";
import { closeValue } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import { differenceOf } from "../evidence/difference.ts";
import type { RuleFault } from "../ledger.ts";
import { entriesOf } from "../request/entries.ts";
import { defineRule, type Fault } from "../rule.ts";
import { extentOf } from "./extent/lists.ts";
import { MOST_FORMULAS } from "./matching/keys.ts";

function leftOver(mended: readonly CellAddress[], left: readonly CellAddress[], what: string): Fault[] {
  const message = `The work changed ${someOf(coalesceCells(mended).map(formatArea), 3)}, and left ${what} here.`;
  const areas = coalesceCells(uniqBy(left, keyOf));
  return mended.length > 0 && left.length > 0 ? [{ severity: "note", sharesCells: true, areas, message }] : [];
}

/** The unwritten cells that pass the test, outward from a written one. */
function runBeside({ written }: ChangeSet, cell: CellAddress, step: Direction["step"], test: typeof written.has) {
  const run: CellAddress[] = [];
  for (let at = step(cell, 1); !written.has(at) && test(at); at = step(at, 1)) run.push(at);
  return run;
}

const constantsIn = (formula: Formula | undefined): number[] =>
  operandsIn(formula?.parts ?? []).flatMap((term) => numberIn(term) ?? []);

/** The formula reads a cell for the number that was typed into it. */
const readsInstead = ({ scan }: ChangeSet, cell: CellAddress, constant: number): boolean =>
  scan
    .areasReadBy(cell)
    .some((area) => [constant, Math.abs(constant - 1)].some((n) => closeValue(scan.number(cornerOf(area)) ?? 0, n)));

/** Part of a fill was put right by one slip's worth. From some period on, that may be a new term and no repair. */
function* restOfFill(change: ChangeSet, cell: CellAddress, direction: Direction): Generator<Fault> {
  const { scan, earlierScan, request } = change;
  const [now, was] = [scan.formula(cell), earlierScan.formula(cell)];
  if (!now || now.isConstant || now.pattern === was?.pattern) return;
  const side = (by: number, test: (at: CellAddress) => boolean) =>
    runBeside(change, cell, (at, steps) => direction.step(at, by * steps), test);
  const isNamed = [-1, 0, 1].some((by) => request?.names(direction.cross.label(scan, direction.step(cell, by))));
  if (!was) {
    const isTyped = (at: CellAddress) => scan.typedNumber(at) !== undefined && !isActual(scan, at);
    const typed = earlierScan.typedNumber(cell) === undefined || isNamed ? [] : side(1, isTyped);
    const isRun = [-1, typed.length + 1].some((by) => scan.formula(direction.step(cell, by)) === now);
    const isTotalled = now.references.some((reference) => direction.axis(reference)[0].relative);
    if (isRun && isTotalled) yield* leftOver([cell], typed, "typed numbers in place of the same formula");
    return;
  }
  const { kind } = differenceOf(was.term, now.term, cell);
  const isRepair =
    ["anchor", "sign", "period"].includes(kind) ||
    difference(constantsIn(was), constantsIn(now)).some((constant) => readsInstead(change, cell, constant));
  if (!isRepair && (isNamed || kind === "other" || kind === "none")) return;
  const isOld = (at: CellAddress) => scan.formula(at)?.pattern === was.pattern;
  yield* leftOver([cell], [...side(1, isOld), ...(isRepair && !isNamed ? side(-1, isOld) : [])], "its old formula");
}

/** A number was taken out of some formulas, and is still typed into others that are no earlier part of their fill. */
function* restOfConstant(change: ChangeSet, cells: readonly CellAddress[]): Generator<Fault> {
  const { scan, earlierScan, written } = change;
  const removed = cells.flatMap((cell) =>
    difference(constantsIn(earlierScan.formula(cell)), constantsIn(scan.formula(cell)))
      .filter(
        (constant) =>
          scan.formula(cell) &&
          (!Number.isInteger(constant) || readsInstead(change, cell, constant)) &&
          ![1, 12].includes(constant),
      )
      .map((constant) => ({ cell, constant })),
  );
  for (const [constant, mended] of groupBy(removed, (each) => each.constant)) {
    const patterns = new Set(mended.map(({ cell }) => earlierScan.formula(cell)?.pattern));
    const isLinked = readsInstead(change, mended[0].cell, constant);
    const left = scan.fills
      .filter(({ formula }) => constantsIn(formula).includes(constant) && (isLinked || !patterns.has(formula.pattern)))
      .flatMap(({ block }) => scan.addressesIn(block).filter((cell) => !written.has(cell)));
    yield* leftOver(
      mended.map(({ cell }) => cell),
      left,
      `${constant} typed into the formula`,
    );
  }
}

/** Most of a list was moved by one figure of the request, and nothing sets the rest apart. */
function* restOfList(change: ChangeSet): Generator<Fault> {
  const { scan, request, written } = change;
  const moved = entriesOf(change).filter(({ was, follows }) => was !== undefined && follows.length === 1);
  for (const entries of groupBy(moved, ({ cell }) => `${cell.column} ${cell.sheet}`).values()) {
    const cells = entries.map(({ cell }) => cell);
    const span = between(entries[0].cell, cells.at(-1) ?? entries[0].cell);
    const list = [...cellsOf([span]), ...(extentOf(scan, span)?.rest ?? [])];
    const left = list.filter((cell) => !written.has(cell) && scan.typedNumber(cell));
    const textsOf = (cell: CellAddress) =>
      [...(scan.sheet(cell.sheet)?.rows.get(cell.row)?.values() ?? [])].flatMap((each) => textOf(each) ?? []);
    const isPicked = [...cells, ...left].flatMap(textsOf).some((text) => request?.names(text));
    const isOneMove = new Set(entries.map(({ follows }) => follows[0])).size === 1 && request?.claims.length === 1;
    if (isOneMove && cells.length >= 3 * left.length && !isPicked) yield* leftOver(cells, left, "the old figure");
  }
}

/**
 * A repair that stops part of the way. A summary that cites what was left settles it.
 *
 *     Tax    =B4*$B$1   =C4*$B$1   =D4*D1    the last is found, if the work anchored the others
 *     Rent   =B2*$B$1   =C2*$C$1   =D2*$C$1  left, if the work changed the last two: a new rate from then on
 */
export const partialRepair = defineRule({
  name: "partial-repair",
  needs: "change",
  find(_, { change }) {
    // After an insertion the old formulas are at other addresses.
    const cells = change.hasMoves ? [] : change.writtenCells().slice(0, MOST_FORMULAS);
    const fills = cells.flatMap((cell) => DIRECTIONS.flatMap((way) => [...restOfFill(change, cell, way)]));
    const taken = new AreaSet(fills.flatMap(({ areas }) => areas));
    const constants = [...restOfConstant(change, cells)];
    return [
      ...restOfList(change),
      ...fills,
      ...constants.filter(({ areas }) => !areas.every((area) => taken.overlaps(area))),
    ];
  },
});

/** Cells with a fault of the kind that the work mended elsewhere. `before` and `after` are what the rules found. */
export function unmendedFaults(
  change: ChangeSet,
  before: readonly RuleFault[],
  after: readonly RuleFault[],
): RuleFault[] {
  const placesOf = (faults: readonly RuleFault[]) =>
    new AreaSet(faults.filter(({ severity }) => severity !== "note").flatMap(({ areas }) => areas));
  const faulty = placesOf(after);
  const told = new AreaSet(after.flatMap(({ rule, areas }) => (rule === partialRepair ? areas : [])));
  const written = change.writtenCells().filter((cell) => !faulty.has(cell));
  return [...groupBy(before, ({ rule }) => rule)].flatMap(([rule, faults]) => {
    const old = placesOf(faults);
    const wasFaulty = (cell: CellAddress) => {
      const origin = change.origin(cell);
      return origin !== undefined && old.has(origin);
    };
    const mended = rule.needs === "values" ? written.filter(wasFaulty) : [];
    const left = (mended.length > 0 ? faulty.areas : [])
      .flatMap((area) => change.scan.addressesIn(area))
      .filter((cell) => wasFaulty(cell) && change.sections.has(cell) && !change.written.has(cell) && !told.has(cell));
    return leftOver(mended, left, "the same fault").map((fault) => ({ ...fault, rule: partialRepair }));
  });
}
