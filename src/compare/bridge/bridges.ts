import { memoize } from "es-toolkit";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import type { JobOptions } from "../../base/job.ts";
import { recalculate } from "../../calc/recalculate.ts";
import { Copy, copyOf } from "../../calc/what-if/copy.ts";
import { areaOf, type CellAddress, formatCell } from "../../formula/address.ts";
import { findCell, formulasWhere, valueAt } from "../../workbook/cells.ts";
import { setCellsOf } from "../../workbook/edit.ts";
import { dataKey } from "../../workbook/same-data.ts";
import { closeValue, type DefinedName, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Alignment } from "../align/alignment.ts";
import { type CellChanges, plainValue } from "../changes/cells.ts";
import type { Found } from "../changes/found.ts";
import type { FoundStructure } from "../changes/structure.ts";
import type { Bridge } from "../comparison.ts";
import { groupsOf, structureGroups, together } from "./groups.ts";
import { Half, type Walked } from "./half.ts";
import type { Output } from "./outputs.ts";
import { type BareStep, legOf, shownDelta, withSmallGrouped } from "./steps.ts";
import type { Point } from "./walk.ts";

// The bridge is built from both banks, so that each half starts from results that Excel saved and no formula has to be
// moved. Deletions are made in the old version, and all else is taken back in the new one. The halves should then meet.

/** A share of the output's size that is only rounding. */
const NOISE = 1e-10;

export interface Differences {
  readonly found: readonly Found[];
  readonly structure: readonly FoundStructure[];
  readonly bereft: CellChanges["bereft"];
  /** What the old formulas need that the new version lacks. */
  readonly retired: { readonly sheets: readonly Sheet[]; readonly names: readonly DefinedName[] };
}

function copyWith(version: Snapshot, sheets: readonly Sheet[], names: readonly DefinedName[] = []): Copy {
  const copy = copyOf(version);
  const { snapshot } = copy;
  if (sheets.length + names.length === 0) return copy;
  return new Copy({ ...snapshot, sheets: [...snapshot.sheets, ...sheets], names: [...snapshot.names, ...names] });
}

const linkedValues = ({ linkedBooks = [] }: Snapshot): string =>
  dataKey(linkedBooks.map(({ sheets }) => sheets.map(({ rows }) => [...rows].map(([row, cells]) => [row, ...cells]))));

/** Only SUBTOTAL and AGGREGATE know whether a row is hidden. */
const heedsHiding = (snapshot: Snapshot): boolean =>
  formulasWhere(snapshot, ({ formula = "" }) => /SUBTOTAL|AGGREGATE/i.test(formula)).length > 0;

export function bridgesOf(
  alignment: Alignment,
  { found, structure, bereft, retired }: Differences,
  outputs: readonly Output[],
  work: JobOptions,
): Bridge[] {
  if (outputs.length === 0) return [];
  const [old, now] = [copyOf(alignment.old).snapshot, copyOf(alignment.now).snapshot];
  const deletions = structureGroups(structure, "deleted");
  const isHiding = ({ change }: Found) => change.kind === "hidden";
  const isHidingIdle = found.some(isHiding) && !heedsHiding(now);
  const telling = found.map((one) => (isHidingIdle && isHiding(one) ? { change: one.change } : one));
  const kept = bereft.map((cell) => setCellsOf(areaOf(cell), () => cell.content));
  const oldCopy = copyWith(alignment.old, deletions.length > 0 ? retired.sheets : []);
  const forward = new Half(
    oldCopy,
    outputs.map((output) => output.old),
    work.signal,
  ).making(deletions, kept);
  const newCopy = copyWith(alignment.now, retired.sheets, retired.names);
  const backward = new Half(
    newCopy,
    outputs.map(({ cell }) => cell),
    work.signal,
  ).undoing(groupsOf(now, telling, structure), work.onProgress);
  const afresh = memoize(recalculate);
  const moves = structure.filter(({ change }) => change.kind !== "renamed");

  /** Why the halves do not meet, unless it is for the moves themselves. */
  function gapReason({ cell, old: was }: Output): string | undefined {
    const isStale = (snapshot: Snapshot, at: CellAddress | undefined) => {
      const fresh = at && findCell(afresh(snapshot), at);
      return (
        !!at && (fresh?.uncalculated !== undefined || !closeValue(fresh?.value ?? null, valueAt(snapshot, at), 1e-7))
      );
    };
    if (found.some(({ change }) => change.kind === "setting" && change.new === null))
      return "the calculation settings differ";
    if (old.linkedBooks && now.linkedBooks && linkedValues(old) !== linkedValues(now))
      return "the values from linked workbooks differ";
    const stale = isStale(old, was) ? "old" : isStale(now, cell) ? "new" : undefined;
    if (stale)
      return `calculating the ${stale} version afresh does not give its saved result, which is out of date or rests on the date, random numbers or a function that cannot be calculated here`;
    if (now.calculation.iterate && copyOf(alignment.now).graph.cycles().length > 0 && moves.length === 0)
      return "the model is circular, and its iteration stops at a slightly different point each time";
    return moves.length > 0 ? undefined : "none of the changes that were found accounts for it";
  }

  return outputs.map((output, index): Bridge => {
    const { cell, old: was, label } = output;
    const [from, to] = [was ? valueAt(old, was) : null, valueAt(now, cell)];
    const heading = { output: formatCell(cell), old: was ? formatCell(was) : null, label };
    const ends = { from: plainValue(from), to: plainValue(to) };
    const shownEnds = { from: was ? shownIn(old, was, from) : "", to: shownIn(now, cell, to) };
    if (typeof from !== "number" || typeof to !== "number") {
      const isSame = closeValue(from, to);
      const shown = { ...shownEnds, change: isSame ? "" : "changed", unexplained: "" };
      const reason = was ? turningPoint(backward, index) : "the old version has no such cell";
      return { ...heading, ...ends, steps: [], unexplained: null, ...(!isSame && { reason }), shown };
    }
    const isNoise = (delta: number) => Math.abs(delta) <= NOISE * Math.max(Math.abs(from), Math.abs(to), 1e-3);
    const [first, second] = [legOf(forward, index), legOf(backward, index)];
    const gap = (second.start ?? 0) - (first.end ?? 0);
    const unknown = first.reason ?? second.reason;
    const reason = unknown
      ? `it cannot be calculated all the way: ${unknown}`
      : isNoise(gap)
        ? undefined
        : gapReason(output);
    const layout: BareStep = {
      label: moves.length === 1 ? (moves[0]?.change.description ?? "") : "Rows, columns or sheets in other places",
      cells: moves.flatMap(({ change }) => (change.what === "sheet" ? [] : (change.new ?? []))),
      changes: [],
      delta: reason ? 0 : gap,
    };
    const steps = withSmallGrouped([...first.steps, layout, ...second.steps].filter(({ delta }) => !isNoise(delta)));
    const rest = to - steps.reduce((sum, { delta }) => sum + delta, from);
    const unexplained = reason && !isNoise(rest) ? rest : 0;
    // Rounding in the last bits goes to the last step.
    const exact = steps.map((step) =>
      step === steps.at(-1) ? { ...step, delta: step.delta + (rest - unexplained) } : step,
    );
    const show = (delta: number) => shownDelta(now, cell, isNoise(delta) ? 0 : delta);
    return {
      ...heading,
      ...ends,
      steps: exact.map((step) => ({ ...step, shown: show(step.delta) })),
      unexplained,
      ...(unexplained !== 0 && { reason }),
      shown: { ...shownEnds, change: show(to - from), unexplained: show(unexplained) },
    };
  });
}

/** For an output that is text or an error: what gave it its present value. */
function turningPoint({ groups, points }: Walked, output: number): string {
  const keyAt = ({ values }: Point) => dataKey(values[output]);
  const last = points.findLastIndex((point) => keyAt(point) !== keyAt(points.at(-1) ?? point));
  const [before, after] = [points[last], points[last + 1]];
  const cause =
    before && after ? `. It takes its new value with ${together(groups.slice(before.at, after.at)).label}` : "";
  return `it is not a number in both versions${cause}`;
}
