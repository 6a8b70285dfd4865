import { chunk } from "es-toolkit";
import { z } from "zod";
import { readTool, type ToolContext } from "../agent/tool.ts";
import { staleLines } from "../analysis/reading/caveats.ts";
import { labelNote, oneLine, valueText } from "../analysis/reading/notation.ts";
import type { Assignment } from "../analysis/saved/sensitivities.ts";
import { outputLabel } from "../analysis/structure/key-outputs.ts";
import { someOf } from "../base/wording.ts";
import type { Prediction } from "../calc/what-if/questions.ts";
import { type Area, areaOf, type CellAddress, cornerOf, formatArea, formatCell } from "../formula/address.ts";
import { findCell } from "../workbook/cells.ts";
import { refuse } from "../workbook/errors.ts";
import type { Snapshot, Value } from "../workbook/snapshot.ts";
import {
  cellsOf,
  faultsIn,
  MOST_PLACES,
  resolveInputs,
  resolveOutputs,
  resolveScenarios,
  scenarioRows,
} from "./scenarios.ts";
import { casesOf, resolveSensitivity, type Sensitivity, sensitivityInput } from "./sensitivity.ts";

const DIGITS = 8;

const input = z.object({
  outputs: z.array(z.string()).optional().describe("Cells. Default: the key outputs"),
  inputs: z.array(z.string()).optional().describe("Cells to change"),
  scenarios: scenarioRows.optional().describe('Each a value per input; null keeps it, "" empties it'),
  goal: z.number().optional().describe("Seeks the one input that brings the one output to this"),
  sensitivity: sensitivityInput.optional(),
});

type Input = z.infer<typeof input>;

const figure = (snapshot: Snapshot, cell: CellAddress, value: Value): string =>
  valueText({ value, style: findCell(snapshot, cell)?.style }, { digits: DIGITS, date1904: snapshot.date1904 });

const predicted = (snapshot: Snapshot, cell: CellAddress, result: Prediction | undefined): string =>
  result && "value" in result
    ? figure(snapshot, cell, result.value)
    : `cannot predict (${oneLine(result?.reason ?? "")})`;

const named = (snapshot: Snapshot, area: Area): string =>
  oneLine(formatArea(area)) + labelNote(outputLabel(snapshot, cornerOf(area)));

const describeCase = (snapshot: Snapshot, assignments: readonly Assignment[]): string =>
  assignments
    .map(({ area, value }) => `${named(snapshot, area)} = ${figure(snapshot, cornerOf(area), value)}`)
    .join(", ");

async function scenarios(snapshot: Snapshot, request: Input, { examiner, signal }: ToolContext): Promise<string[]> {
  const { inputs: given = [], scenarios: rows = [] } = request;
  if (given.length === 0 || rows.length === 0)
    refuse("Give inputs with scenarios, inputs and outputs with a goal, or a sensitivity.");
  const inputs = resolveInputs(snapshot, given);
  const cases = resolveScenarios(inputs, rows);
  const wanted = resolveOutputs(snapshot, request.outputs);
  const { outputs, present, trials } = await examiner.whatIf(snapshot, { cases, outputs: wanted }, { signal });
  const overridden = cellsOf(inputs).filter((cell) => findCell(snapshot, cell)?.formula !== undefined);
  const results = (predictions: readonly Prediction[]) =>
    outputs.map((cell, index) => predicted(snapshot, cell, predictions[index])).join(" | ");
  return [
    outputs.length > 0
      ? `Outputs: ${outputs.map((cell) => named(snapshot, areaOf(cell))).join(" | ")}\nNow: ${results(present)}`
      : "These inputs reach no key output. Name the outputs, or trace the inputs' dependents.",
    ...trials.flatMap((trial, index) => [
      `With ${describeCase(snapshot, cases[index] ?? []) || "no change"}: ${results(trial.outputs)}`,
      ...faultsIn(trial).map((fault) => `  ${fault}`),
    ]),
    ...(trials.some((trial) => faultsIn(trial).length > 0) ? [] : ["No new error, and no check starts to fail."]),
    ...(overridden.length > 0
      ? [`These are formulas, overridden here: ${someOf(overridden.map(formatCell), 4)}.`]
      : []),
  ];
}

async function grid(snapshot: Snapshot, table: Sensitivity, { examiner, signal }: ToolContext): Promise<string[]> {
  const { output, down, across } = table;
  const cases = casesOf(table);
  const { present, trials } = await examiner.whatIf(snapshot, { cases, outputs: [output] }, { signal });
  const results = trials.map(({ outputs }) => predicted(snapshot, output, outputs[0]));
  const faults = trials.flatMap((trial, index) =>
    faultsIn(trial).map((fault) => `With ${describeCase(snapshot, cases[index] ?? [])}: ${fault}`),
  );
  const headings = across?.values.map((value) => figure(snapshot, across.cell, value)).join(" | ");
  return [
    `${named(snapshot, areaOf(output))}, now ${predicted(snapshot, output, present[0])}`,
    ...(across ? [`Across, ${named(snapshot, areaOf(across.cell))}: ${headings}`] : []),
    `Down, ${named(snapshot, areaOf(down.cell))}:`,
    ...chunk(results, across?.values.length ?? 1).map(
      (row, index) => `${figure(snapshot, down.cell, down.values[index] ?? null)}: ${row.join(" | ")}`,
    ),
    ...(faults.length > 0 ? [someOf(faults, MOST_PLACES, "\n")] : []),
  ];
}

async function goalSeek(snapshot: Snapshot, request: Input, target: number, context: ToolContext): Promise<string[]> {
  const [area, ...otherInputs] = resolveInputs(snapshot, request.inputs);
  const [output, ...otherOutputs] = resolveOutputs(snapshot, request.outputs);
  if (!area || !output || otherInputs.length + otherOutputs.length > 0)
    refuse("A goal needs exactly one of inputs and one cell in outputs.");
  const found = await context.examiner.seekGoal(snapshot, { input: area, output, target }, { signal: context.signal });
  const outcome = `${named(snapshot, areaOf(output))} is ${figure(snapshot, output, found.output)} with ${describeCase(snapshot, [{ area, value: found.input }])}.`;
  return [
    found.reached
      ? outcome
      : `No value was found that reaches ${figure(snapshot, output, target)}. At the nearest, ${outcome}`,
  ];
}

function answer(snapshot: Snapshot, request: Input, context: ToolContext): Promise<string[]> {
  const { sensitivity, goal, scenarios: rows } = request;
  if ([sensitivity, goal, rows?.[0]].filter((part) => part !== undefined).length > 1)
    refuse("Give only one of scenarios, goal and sensitivity.");
  if (sensitivity) return grid(snapshot, resolveSensitivity(snapshot, sensitivity), context);
  return goal === undefined ? scenarios(snapshot, request, context) : goalSeek(snapshot, request, goal, context);
}

export const whatIf = readTool({
  name: "what_if",
  isHypothetical: () => true,
  description:
    "Tries inputs on a copy, changing nothing, and reports outputs, errors and failing checks. Give scenarios, goal or sensitivity.",
  input,
  label: ({ sensitivity, goal, inputs = [] }) =>
    sensitivity
      ? `Try a sensitivity of ${sensitivity.output}`
      : `${goal === undefined ? "Try other values in" : "Goal seek on"} ${someOf(inputs, 3) || "the inputs"}`,
  async read(request, context) {
    const snapshot = await context.workbook.read({ details: true, signal: context.signal });
    const lines = await answer(snapshot, request, context);
    return { text: [...staleLines(snapshot), ...lines, "Calculated on a copy. The workbook is unchanged."].join("\n") };
  },
});
