import { invisibleFormat } from "../../analysis/invisible.ts";
import { isDate, isYear } from "../../analysis/structure/headings.ts";
import { isInDataTable, type KeyOutput, keyOutputsAmong, keyOutputsIn } from "../../analysis/structure/key-outputs.ts";
import { labelOf } from "../../analysis/structure/labels.ts";
import type { CellAddress } from "../../formula/address.ts";
import { findCell } from "../../workbook/cells.ts";
import { isError } from "../../workbook/snapshot.ts";
import type { Copy } from "./copy.ts";

/** The figures that end a calculation, labelled or not, among cells in reading order: the last of a row, latest first. */
export function endsAmong(copy: Copy, cells: readonly CellAddress[], most: number): KeyOutput[] {
  const { snapshot, graph } = copy;
  const ends: KeyOutput[] = [];
  for (const { sheet, row, column } of cells.toReversed()) {
    if (ends.length === most) break;
    const [cell, last] = [{ sheet, row, column }, ends.at(-1)?.cell];
    const content = findCell(snapshot, cell);
    if (content?.formula === undefined || (last?.sheet === sheet && last.row === row)) continue;
    const isFigure = typeof content.value === "number" ? !isDate(content) : isError(content.value);
    const isHeading = isYear(content.value) && labelOf(snapshot, cell) === undefined;
    if (!isFigure || isHeading || invisibleFormat(content) || graph.isReferenced(cell) || copy.checkAt(cell)) continue;
    const label = isInDataTable(snapshot, graph, cell) ? "What-if table" : labelOf(snapshot, cell);
    ends.push({ cell, label: label ?? "Result" });
  }
  return ends;
}

/** The outputs that their labels name, or failing those the ones that the graph does. */
export function outputsAmong(copy: Copy, cells: readonly CellAddress[], most: number): KeyOutput[] {
  const named = keyOutputsAmong(copy.snapshot, copy.graph, cells, most);
  return named.length > 0 ? named : endsAmong(copy, cells, most);
}

const KEY_OUTPUTS = 10;
const known = new WeakMap<Copy, readonly KeyOutput[]>();

/** The pinned cells and the named results of the whole workbook. */
export function keyOutputsOf(copy: Copy): readonly KeyOutput[] {
  const { snapshot, graph } = copy;
  const formulas = () => graph.blocks().map((block) => block.fills ?? block);
  const outputs = known.get(copy) ?? keyOutputsIn(snapshot, graph, formulas(), KEY_OUTPUTS);
  known.set(copy, outputs);
  return outputs;
}
