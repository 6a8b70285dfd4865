import { graphOf } from "../../analysis/graph/graph.ts";
import { scopeOf } from "../../analysis/graph/scope.ts";
import { sheetGraphOf } from "../../analysis/graph/sheet-graph.ts";
import type { Area } from "../../formula/address.ts";
import { type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
import { findCell } from "../../workbook/cells.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { isLack } from "./lacks.ts";
import { isUntranslated } from "./objects/names.ts";
import { pause } from "./waiting.ts";

/**
 * How much has to be read again.
 * - `formats`: all of the sheet, and what is known of its formats and rules is dropped.
 * - `sheet`: all of its cells.
 * - `cells`: these cells, which may hold anything now.
 * - `formulas`: the text and results of these formulas, whose references Excel may have rewritten.
 * - `values`: their results alone.
 */
export type Depth = "formats" | "sheet" | "cells" | "formulas" | "values";

/** A part of a sheet that may no longer be as it was read. */
export interface Stale {
  readonly id: string;
  readonly depth: Depth;
  /** The whole sheet if absent. */
  readonly rect?: Rect | undefined;
  /** What it has done to the formulas that depend on it. */
  readonly reaches?: "formulas" | "values" | undefined;
}

export const isWhole = ({ depth }: Stale): boolean => depth === "formats" || depth === "sheet";

/** Their results can change whichever cell was written. */
const VOLATILE = /\b(NOW|TODAY|RAND|RANDBETWEEN|RANDARRAY|CELL|INFO|TABLE)\(/i;

/** The formulas that may depend on the areas: those that the graph shows to, and those that it cannot see through. */
async function dependentsOf(snapshot: Snapshot, areas: readonly Area[], signal?: AbortSignal): Promise<Area[]> {
  if (snapshot.unread.some((entry) => isLack("names", entry) || isLack("tables", entry) || isUntranslated(entry)))
    return snapshot.sheets.map(({ name }) => ({ sheet: name, ...WHOLE_SHEET }));
  // A sheet at a time, so that the pane can draw in between.
  for (const sheet of snapshot.sheets) await pause(signal).then(() => sheetGraphOf(scopeOf(snapshot), sheet));
  const graph = graphOf(snapshot);
  const opaque = graph
    .blocks()
    .filter(
      ({ refers, sheet, top: row, left: column }) =>
        refers.computed ||
        refers.unresolved.some(({ kind }) => kind !== "broken") ||
        VOLATILE.test(findCell(snapshot, { sheet, row, column })?.formula ?? ""),
    )
    .map((block) => block.fills ?? block);
  return [...opaque, ...graph.downstream([...areas, ...opaque])];
}

/** What is stale, with all that follows from it in the workbook as it was last read. */
export async function withDependents(
  snapshot: Snapshot | undefined,
  stale: readonly Stale[],
  signal?: AbortSignal,
): Promise<Stale[]> {
  const whole = new Set(stale.filter(isWhole).map(({ id }) => id));
  if (!snapshot || snapshot.sheets.every(({ id }) => whole.has(id))) return [...stale];
  const names = new Map(snapshot.sheets.map(({ id, name }) => [id, name]));
  const ids = new Map(snapshot.sheets.map(({ id, name }) => [name, id]));
  let all = [...stale];
  for (const depth of ["formulas", "values"] as const) {
    const sources = stale.filter(({ reaches }) => reaches === depth);
    if (sources.length === 0) continue;
    const areas = sources.map(({ id, rect = WHOLE_SHEET }) => ({ ...rect, sheet: names.get(id) ?? "" }));
    const dependents = await dependentsOf(snapshot, areas, signal);
    all = all.concat(dependents.map((rect) => ({ id: ids.get(rect.sheet) ?? "", depth, rect })));
  }
  return all;
}
