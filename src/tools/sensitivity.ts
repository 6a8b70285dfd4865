import { z } from "zod";
import type { Proposal, ToolContext } from "../agent/tool.ts";
import { oneLine } from "../analysis/reading/notation.ts";
import { type Assignment, savedSensitivities, sensitivityTables } from "../analysis/saved/sensitivities.ts";
import { outputLabel, shownIn } from "../analysis/structure/key-outputs.ts";
import type { Prediction } from "../calc/what-if/questions.ts";
import {
  type Area,
  areaOf,
  areasOverlap,
  type CellAddress,
  cornerOf,
  formatArea,
  formatCell,
} from "../formula/address.ts";
import { LAST_COLUMN, LAST_ROW, sizeOf } from "../formula/rect.ts";
import { findCell } from "../workbook/cells.ts";
import type { Edit } from "../workbook/edit.ts";
import { refuse } from "../workbook/errors.ts";
import { resolveArea } from "../workbook/resolve.ts";
import { closeValue, isError, type Snapshot, type Value } from "../workbook/snapshot.ts";

const MOST_CASES = 400;

export const sensitivityInput = z.object({
  output: z.string(),
  down_input: z.string(),
  down_values: z.array(z.number()),
  across_input: z.string().optional(),
  across_values: z.array(z.number()).optional(),
});

interface Axis {
  readonly cell: CellAddress;
  readonly values: readonly number[];
}

export interface Sensitivity {
  readonly output: CellAddress;
  readonly down: Axis;
  readonly across?: Axis;
}

function resolveCell(snapshot: Snapshot, text: string): CellAddress {
  const area = resolveArea(snapshot, text);
  if (sizeOf(area) > 1) refuse(`${formatArea(area)} is a range. Give one cell.`);
  return cornerOf(area);
}

export function resolveSensitivity(snapshot: Snapshot, given: z.infer<typeof sensitivityInput>): Sensitivity {
  const axis = (side: string, input: string | undefined, values: readonly number[] = []): Axis => {
    if (!input || values.length === 0) refuse(`Give both ${side}_input and ${side}_values.`);
    return { cell: resolveCell(snapshot, input), values };
  };
  const down = axis("down", given.down_input, given.down_values);
  const isTwoWay = given.across_input || given.across_values?.length;
  const across = isTwoWay ? axis("across", given.across_input, given.across_values) : undefined;
  if (across && formatCell(across.cell) === formatCell(down.cell))
    refuse(`${formatCell(down.cell)} is both inputs. Give two different cells, or leave across out.`);
  if (down.values.length * (across?.values.length ?? 1) > MOST_CASES)
    refuse(`A sensitivity has at most ${MOST_CASES} results. Give fewer values.`);
  return { output: resolveCell(snapshot, given.output), down, across };
}

/** In reading order. */
export function casesOf({ down, across }: Sensitivity): Assignment[][] {
  const assignments = ({ cell, values }: Axis) => values.map((value) => ({ area: areaOf(cell), value }));
  return assignments(down).flatMap((first) =>
    across ? assignments(across).map((second) => [first, second]) : [[first]],
  );
}

function tableArea(range: Area, { output, down, across }: Sensitivity): Area {
  const [bottom, right] = [range.top + down.values.length + 1, range.left + (across?.values.length ?? 1)];
  const area = { ...range, bottom, right };
  if (bottom > LAST_ROW || right > LAST_COLUMN)
    refuse(`The table runs off the edge of the sheet from ${formatArea(range)}.`);
  if (sizeOf(range) > 1 && (bottom > range.bottom || right > range.right))
    refuse(
      `With its caption and headings the table fills ${formatArea(area)}. Give that range, or just its top-left cell.`,
    );
  const covered = [output, down.cell, across?.cell].find((cell) => cell && areasOverlap(area, areaOf(cell)));
  if (covered) refuse(`The table would fill ${formatArea(area)}, over ${formatCell(covered)}. Put it elsewhere.`);
  return area;
}

function resultOf(prediction: Prediction | undefined, output: CellAddress): Value {
  if (prediction && "value" in prediction) return isError(prediction.value) ? "n/a" : prediction.value;
  refuse(`Cannot predict ${formatCell(output)} (${prediction?.reason}), so no table was made.`);
}

/** Each figure looks as it does in the cell that it stands for. */
function formatsOf(snapshot: Snapshot, area: Area, { output, down, across }: Sensitivity): Edit[] {
  const headings = { ...area, top: area.top + 1, bottom: area.top + 1, left: area.left + 1 };
  const like = (cell: CellAddress | undefined, target: Area, bold: true | null): Edit => {
    const numberFormat = (cell && findCell(snapshot, cell)?.style?.numberFormat) ?? null;
    return { kind: "format", area: target, change: { numberFormat, bold } };
  };
  return [
    { kind: "format", area: areaOf(cornerOf(area)), change: { italic: true } },
    like(across?.cell, headings, true),
    like(down.cell, { ...area, top: area.top + 2, right: area.left }, true),
    like(output, { ...area, top: area.top + 2, left: area.left + 1 }, null),
  ];
}

function recordOf(snapshot: Snapshot, area: Area, caption: string, { output, down, across }: Sensitivity): Edit[] {
  const others = sensitivityTables(snapshot).filter((table) => !areasOverlap(table.area, area));
  return savedSensitivities.write(snapshot, (anchor) => [
    ...others.map(({ record }) => record),
    {
      range: anchor(formatArea(area)),
      caption,
      output: anchor(formatCell(output)),
      down: anchor(formatCell(down.cell)),
      across: across && anchor(formatCell(across.cell)),
    },
  ]);
}

function describeRows(snapshot: Snapshot, rows: readonly Value[][], { output, down, across }: Sensitivity): string {
  const sourceOf = (row: number, column: number) =>
    column === 0 ? down.cell : row === 0 && across ? across.cell : output;
  const text = (value: Value, row: number, column: number) => shownIn(snapshot, sourceOf(row, column), value);
  return rows
    .map((values, row) => oneLine(values.map((value, column) => text(value, row, column)).join(" | ")))
    .join("\n");
}

/** A table of typed results, calculated on the copy, with a caption that says so. */
export async function proposeSensitivity(
  range: Area,
  given: z.infer<typeof sensitivityInput>,
  { workbook, card, examiner, signal }: ToolContext,
): Promise<Proposal> {
  const snapshot = await workbook.read({ signal });
  const sensitivity = resolveSensitivity(snapshot, given);
  const { output, down, across } = sensitivity;
  const area = tableArea(range, sensitivity);
  const question = { first: card?.edits, cases: casesOf(sensitivity), outputs: [output] };
  const { trials } = await examiner.whatIf(await (card?.workbook ?? workbook).read({ signal }), question, { signal });
  const results = trials.map(({ outputs }) => resultOf(outputs[0], output));

  const name = (cell: CellAddress) => outputLabel(snapshot, cell) ?? formatCell(cell);
  const axes = across ? `${name(down.cell)} (down) and ${name(across.cell)} (across)` : name(down.cell);
  const caption = `Snapshot, not live: ${name(output)} by ${axes}`;
  const width = across?.values.length ?? 1;
  const rows: Value[][] = [
    [caption, ...Array<null>(width).fill(null)],
    across ? [null, ...across.values] : [name(down.cell), name(output)],
    ...down.values.map((value, index) => [value, ...results.slice(index * width, (index + 1) * width)]),
  ];
  const write: Edit = { kind: "set_cells", area, cells: rows.map((row) => row.map((value) => ({ value }))) };
  const isFlat = results.length > 1 && results.every((value) => closeValue(value, results[0] ?? null));
  const notes = [
    `${formatArea(area)} is a snapshot: its results are typed, and Crossfoot reports it as outdated once the model has moved.`,
    ...(isFlat ? [`Every result is the same: ${formatCell(output)} does not respond to these values.`] : []),
    ...(results.includes("n/a") ? [`"n/a" stands where ${formatCell(output)} would be an error.`] : []),
  ];
  return {
    edits: [write, ...formatsOf(snapshot, area, sensitivity), ...recordOf(snapshot, area, caption, sensitivity)],
    notes,
    output: describeRows(snapshot, rows.slice(1), sensitivity),
  };
}
