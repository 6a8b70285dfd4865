import { uniqBy } from "es-toolkit";
import { type KeyOutput, outputLabel, pinnedCells } from "../../analysis/structure/key-outputs.ts";
import { rowLabel } from "../../analysis/structure/labels.ts";
import { copyOf } from "../../calc/what-if/copy.ts";
import { keyOutputsOf, outputsAmong } from "../../calc/what-if/outputs.ts";
import { type CellAddress, cornerOf, formatCell } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { shapeOf } from "../../formula/shape.ts";
import { findCell, isFilled, valueAt } from "../../workbook/cells.ts";
import { refuse } from "../../workbook/errors.ts";
import { resolveArea } from "../../workbook/resolve.ts";
import { closeValue, findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Alignment } from "../align/alignment.ts";

/** `cell` is in the new version. */
export interface Output extends KeyOutput {
  readonly old: CellAddress | undefined;
}

const MOST_OUTPUTS = 8;
const MOST_STILL = 3;
const MOST_NAMED = 50;

function gistOf(snapshot: Snapshot, cell: CellAddress) {
  const sheet = findSheet(snapshot, cell.sheet);
  return {
    line: sheet && rowLabel(sheet, cell.row, cell.column),
    shape: shapeOf(findCell(snapshot, cell)?.formula ?? ""),
  };
}

/** Refuses what is not one cell of the new version. */
export function namedOutputs(now: Snapshot, names: readonly string[]): KeyOutput[] {
  if (names.length > MOST_NAMED) refuse(`At most ${MOST_NAMED} outputs can be bridged at once. Name fewer.`);
  return names.map((name) => {
    const area = resolveArea(now, name);
    if (sizeOf(area) > 1) refuse(`The output ${name} is more than one cell. Name each cell by itself.`);
    const cell = cornerOf(area);
    return { cell, label: outputLabel(now, cell) ?? formatCell(cell) };
  });
}

/**
 * The outputs that were named, or else the key outputs of either version that both have, those that moved first.
 * @param moved the formulas with another result, in reading order
 */
export function outputsFor(alignment: Alignment, named: readonly KeyOutput[], moved: readonly CellAddress[]): Output[] {
  const [old, now] = [copyOf(alignment.old), copyOf(alignment.now)];
  const traced = (outputs: readonly KeyOutput[]) =>
    uniqBy(outputs, ({ cell }) => formatCell(cell)).map((output) => ({
      ...output,
      old: alignment.origin(output.cell),
    }));
  const isHeld = (snapshot: Snapshot, cell?: CellAddress) => cell !== undefined && isFilled(findCell(snapshot, cell));
  if (named.length > 0) {
    const outputs = traced(named);
    const empty = outputs.find((output) => !isHeld(now.snapshot, output.cell) && !isHeld(old.snapshot, output.old));
    if (empty) refuse(`The output ${formatCell(empty.cell)} is empty. Give its address in the new version.`);
    return outputs;
  }
  const hasMoved = ({ cell, old: was }: Output) =>
    was !== undefined && !closeValue(valueAt(old.snapshot, was), valueAt(now.snapshot, cell));
  // A cell with another label and another formula is another output.
  const isReplaced = ({ cell, old: was }: Output) => {
    const [before, after] = [was && gistOf(old.snapshot, was), gistOf(now.snapshot, cell)];
    return before?.line !== after.line && before?.shape !== after.shape;
  };
  const carried = keyOutputsOf(old).flatMap(({ cell: was, label }) => {
    const cell = alignment.follow(was);
    return cell ? { cell, label: outputLabel(now.snapshot, cell) ?? label } : [];
  });
  const key = traced([...keyOutputsOf(now), ...carried]).filter(
    (output) => isHeld(old.snapshot, output.old) && isHeld(now.snapshot, output.cell) && !isReplaced(output),
  );
  const others = key.some(hasMoved) ? [] : traced(outputsAmong(now, moved, MOST_OUTPUTS / 2));
  const pins = new Set(pinnedCells(now.snapshot).map(({ cell }) => formatCell(cell)));
  const first = (outputs: readonly Output[], most: number) =>
    outputs.filter(({ cell }, index) => index < most || pins.has(formatCell(cell)));
  const still = key.filter((output) => !hasMoved(output));
  return first([...key.filter(hasMoved), ...others, ...first(still, MOST_STILL)], MOST_OUTPUTS);
}
