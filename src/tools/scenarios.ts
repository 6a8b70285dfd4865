import { sumBy } from "es-toolkit";
import { z } from "zod";
import { oneLine, quote } from "../analysis/reading/notation.ts";
import type { Assignment } from "../analysis/saved/sensitivities.ts";
import { someOf } from "../base/wording.ts";
import type { Trial } from "../calc/what-if/questions.ts";
import type { Area, CellAddress } from "../formula/address.ts";
import { positionsIn, sizeOf } from "../formula/rect.ts";
import { refuse } from "../workbook/errors.ts";
import { looksTyped } from "../workbook/looks-typed.ts";
import { resolveArea } from "../workbook/resolve.ts";
import type { Snapshot, Value } from "../workbook/snapshot.ts";

const MOST_SCENARIOS = 30;
const MOST_OUTPUTS = 40;
const MOST_INPUT_CELLS = 1_000;
export const MOST_PLACES = 5;

export const scenarioRows = z.array(z.array(z.union([z.number(), z.string(), z.boolean(), z.null()])));

function areasOf(snapshot: Snapshot, texts: readonly string[], most: number, noun: string): Area[] {
  const areas = texts.map((text) => resolveArea(snapshot, text));
  if (sumBy(areas, sizeOf) > most) refuse(`Give at most ${most} cells as ${noun}.`);
  return areas;
}

export const cellsOf = (areas: readonly Area[]): CellAddress[] =>
  areas.flatMap((area) => Array.from(positionsIn(area), (position) => ({ sheet: area.sheet, ...position })));

export const resolveInputs = (snapshot: Snapshot, texts: readonly string[] = []): Area[] =>
  areasOf(snapshot, texts, MOST_INPUT_CELLS, "inputs");

export const resolveOutputs = (snapshot: Snapshot, texts: readonly string[] = []): CellAddress[] =>
  cellsOf(areasOf(snapshot, texts, MOST_OUTPUTS, "outputs"));

function assignmentsOf(inputs: readonly Area[], values: readonly Value[]): Assignment[] {
  if (values.length !== inputs.length)
    refuse(`Each scenario needs one value per input: ${inputs.length}, not ${values.length}.`);
  return inputs.flatMap((area, index) => {
    const value = values[index] ?? null;
    const likeness = typeof value === "string" && looksTyped(value);
    if (likeness) refuse(`"${value}" is text that looks like ${likeness}. Send a plain value, such as 0.05 for 5%.`);
    return value === null ? [] : [{ area, value: value === "" ? null : value }];
  });
}

/** What each scenario sets. null keeps an input as it is, and "" empties it. */
export function resolveScenarios(inputs: readonly Area[], rows: readonly (readonly Value[])[]): Assignment[][] {
  if (rows.length > MOST_SCENARIOS) refuse(`Give at most ${MOST_SCENARIOS} scenarios in one call.`);
  return rows.map((values) => assignmentsOf(inputs, values));
}

export function faultsIn({ invalid, newErrors, failingChecks }: Trial): string[] {
  const errors = newErrors.map(({ cells, error }) => `${error} in ${cells}`);
  const checks = failingChecks.map(({ cell, label }) => `${quote(label)} ${cell}`);
  return [
    ...(invalid ? [oneLine(`The validation of ${invalid.cell} does not allow this value. ${invalid.allowed}`)] : []),
    ...(errors.length > 0 ? [`New errors: ${oneLine(someOf(errors, MOST_PLACES))}.`] : []),
    ...(checks.length > 0 ? [`Checks that would fail: ${oneLine(someOf(checks, MOST_PLACES))}.`] : []),
  ];
}
