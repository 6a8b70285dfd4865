import { z } from "zod";
import type { ToolContext } from "../../agent/tool.ts";
import { areaLabel } from "../../analysis/preview/cell-rows.ts";
import { oneLine } from "../../analysis/reading/notation.ts";
import { caseTables, savedCases } from "../../analysis/saved/cases.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { type Area, areasOverlap, type CellAddress, cornerOf, formatArea } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import type { Edit } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { type Snapshot, sameValue, type Value } from "../../workbook/snapshot.ts";
import { cellsOf, faultsIn, resolveInputs, resolveOutputs, resolveScenarios, scenarioRows } from "../scenarios.ts";
import { type Entry, known, labelFor, tryCases } from "./layout.ts";

const MOST_INPUTS = 60;

export const casesInput = z.object({
  inputs: z.array(z.string()),
  scenarios: scenarioRows,
  outputs: z.array(z.string()).nullish(),
  names: z.array(z.string()).nullish(),
});

export interface Case {
  readonly name: string;
  /** Undefined for a range that is left as it is, and whose cells differ. */
  readonly inputs: readonly (Value | undefined)[];
  /** For each input, whether the scenario left it as it is. */
  readonly kept?: readonly boolean[];
  readonly outputs: readonly Value[];
  readonly faults: readonly string[];
}

/** Scenarios, calculated. */
export interface Cases {
  readonly inputs: readonly Area[];
  readonly outputs: readonly CellAddress[];
  /** The model as it stands. */
  readonly present: Case;
  readonly cases: readonly Case[];
}

function requireDistinct(inputs: readonly Area[]): void {
  if (inputs.length > MOST_INPUTS)
    refuse(`A table of cases has at most ${MOST_INPUTS} inputs. Give a row of equal values as one range.`);
  const twice = inputs.find((area, index) => inputs.slice(0, index).some((other) => areasOverlap(area, other)));
  if (twice) refuse(`${formatArea(twice)} is among the inputs twice. Give each once.`);
}

export async function calculateCases(
  snapshot: Snapshot,
  given: z.infer<typeof casesInput>,
  context: ToolContext,
): Promise<Cases> {
  const { scenarios, names } = given;
  if (given.inputs.length === 0 || scenarios.length === 0)
    refuse("Give cases at least one of inputs and of scenarios.");
  if (names?.length && names.length !== scenarios.length)
    refuse(`Give one of names for each scenario: ${scenarios.length}, not ${names.length}.`);
  const inputs = resolveInputs(snapshot, given.inputs);
  requireDistinct(inputs);
  const assignments = resolveScenarios(inputs, scenarios);
  const wanted = resolveOutputs(snapshot, given.outputs ?? []);
  const outputs = wanted.length > 0 ? wanted : (await tryCases(context, { cases: assignments, outputs: [] })).outputs;
  if (outputs.length === 0) refuse("These inputs reach no key output. Name the outputs.");
  // The inputs are read back too, since one that a case leaves alone may be a formula of the others.
  const cells = [...outputs, ...cellsOf(inputs)];
  const { present, trials } = await tryCases(context, { cases: assignments, outputs: cells });
  const caseOf = (name: string, predictions: typeof present, faults: string[] = []): Case => {
    const values = cells.map((cell, index) => known(predictions[index], cell));
    const results = values.splice(0, outputs.length);
    const shared = ([first = null, ...others]: Value[]) =>
      others.every((other) => sameValue(other, first)) ? first : undefined;
    return { name, outputs: results, inputs: inputs.map((area) => shared(values.splice(0, sizeOf(area)))), faults };
  };
  const cases = trials.map((trial, index) => ({
    ...caseOf(names?.[index]?.trim() || `Case ${index + 1}`, trial.outputs, faultsIn(trial)),
    kept: scenarios[index]?.map((value) => value === null),
  }));
  return { inputs, outputs, present: caseOf("Current", present), cases };
}

export const inputLabel = (snapshot: Snapshot, area: Area): string =>
  sizeOf(area) === 1 ? labelFor(snapshot, cornerOf(area)) : (areaLabel(snapshot, area) ?? formatArea(area));

/** Over a column of figures, it stands to the right as they do. */
export const heading = (value: Value, horizontal: "left" | "right" = "right"): Entry => ({
  value,
  style: { bold: true, horizontal },
});

export function recordCases(snapshot: Snapshot, area: Area, caption: string, drivers?: Area): Edit[] {
  const others = caseTables(snapshot).filter((table) => !areasOverlap(table.area, area));
  return savedCases.write(snapshot, (anchor) => [
    ...others.map(({ record }) => record),
    { range: anchor(formatArea(area)), caption, drivers: drivers && anchor(formatArea(drivers)) },
  ]);
}

/** For the model: each output across the cases, and what goes wrong in any. */
export function describeCases(snapshot: Snapshot, { outputs, cases }: Cases): string {
  const results = outputs.map(
    (cell, index) =>
      `${labelFor(snapshot, cell)}: ${cases.map((one) => shownIn(snapshot, cell, one.outputs[index] ?? null)).join(" | ")}`,
  );
  const faults = cases.flatMap(({ name, faults }) => faults.map((fault) => `In ${name}: ${fault}`));
  return [cases.map(({ name }) => name).join(" | "), ...results, ...faults].map(oneLine).join("\n");
}
