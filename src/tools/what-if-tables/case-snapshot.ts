import type { Proposal, ToolContext } from "../../agent/tool.ts";
import { SNAPSHOT } from "../../analysis/saved/captions.ts";
import { type Area, cornerOf, formatArea } from "../../formula/address.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { stillIs, watchingCaption } from "./caption.ts";
import { type Cases, describeCases, heading, inputLabel, recordCases } from "./cases.ts";
import { type Entry, figureLike, labelFor, readsApartFrom, tableArea, tableEdits, typedResult } from "./layout.ts";

const CAPTION = `${SNAPSHOT}cases side by side`;

/** A column of typed inputs and results for each case. The model is left as it is. */
export async function proposeCaseSnapshot(
  snapshot: Snapshot,
  range: Area,
  all: Cases,
  context: ToolContext,
): Promise<Proposal> {
  const { inputs, outputs, present, cases } = all;
  const area = tableArea(range, inputs.length + outputs.length + 3, cases.length + 1);
  const { content, notes } = watchingCaption(snapshot, CAPTION, {
    reads: readsApartFrom(snapshot, area, inputs, outputs),
    varied: inputs.filter((_, index) => cases.every((one) => one.inputs[index] !== undefined)),
    agreements: outputs.map((cell, index) => stillIs(snapshot, { ...cell, value: present.outputs[index] ?? null })),
  });
  const rows: Entry[][] = [
    [{ value: CAPTION, content, style: { italic: true } }],
    [heading("Inputs", "left"), ...cases.map(({ name }) => heading(name))],
    ...inputs.map((input, index) => [
      { value: inputLabel(snapshot, input) },
      ...cases.map(({ inputs: { [index]: value = "as in the model" } }) =>
        figureLike(snapshot, cornerOf(input), typedResult(value)),
      ),
    ]),
    [heading("Outputs", "left")],
    ...outputs.map((cell, index) => [
      { value: labelFor(snapshot, cell) },
      ...cases.map((one) => figureLike(snapshot, cell, typedResult(one.outputs[index] ?? null))),
    ]),
  ];
  return {
    edits: [...(await tableEdits(context, area, rows)), ...recordCases(snapshot, area, CAPTION)],
    notes: [
      `${formatArea(area)} is a snapshot: its figures are typed, and its caption warns once it is out of date.`,
      ...notes,
    ],
    output: describeCases(snapshot, all),
  };
}
