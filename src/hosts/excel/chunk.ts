import type { Area } from "../../formula/address.ts";
import { positionsIn } from "../../formula/rect.ts";
import type { Cell, Value } from "../../workbook/snapshot.ts";
import { whole } from "./failure.ts";
import type { CellQuestion } from "./queries.ts";
import { withNumberFormat } from "./styles.ts";

export type Raw = string | number | boolean;

/** A rectangle of cells as Excel reports them. */
export interface Chunk {
  readonly area: Area;
  readonly values: readonly (readonly Raw[])[];
  readonly formulas: readonly (readonly Raw[])[];
  readonly types: readonly (readonly string[])[];
  readonly numberFormats: readonly (readonly string[])[];
  readonly hasSpills: boolean;
  readonly hasArrays: boolean;
}

function queueChunk(range: Excel.Range, area: Area): () => Chunk {
  range.load("values,formulas,valueTypes,numberFormat,hasSpill,savedAsArray");
  return () => ({
    area,
    values: whole(range.values),
    formulas: whole(range.formulas),
    types: whole(range.valueTypes),
    numberFormats: whole(range.numberFormat),
    // Both are null when true of only some cells.
    hasSpills: range.hasSpill !== false,
    hasArrays: range.savedAsArray !== false,
  });
}

export const CHUNKS: CellQuestion<Chunk> = { bytesPerCell: 60, queue: queueChunk };

function valueIn(raw: Raw, type: string | undefined): Value {
  if (type === "Empty") return null;
  return type === "Error" ? { error: String(raw) } : raw;
}

/**
 * The cell at an offset in the chunk, or undefined if it has neither contents nor a number format.
 * A cell that shows a value but has nothing entered in it is marked as spilled.
 */
export function cellIn(chunk: Chunk, down: number, across: number): Cell | undefined {
  const raw = chunk.values[down]?.[across] ?? "";
  const entered = chunk.formulas[down]?.[across] ?? "";
  const value = valueIn(raw, chunk.types[down]?.[across]);
  const style = withNumberFormat(undefined, chunk.numberFormats[down]?.[across]);
  const cell: { -readonly [Key in keyof Cell]: Cell[Key] } = { value };
  // Text that starts with "=" reads the same as a formula and as a value.
  if (typeof entered === "string" && entered !== raw && /^\{?=/.test(entered)) {
    cell.formula = entered.startsWith("{") ? entered.slice(1, -1) : entered;
  } else if (value === null && !style) return undefined;
  else if (chunk.hasSpills && entered === "" && value !== null) cell.spilled = true;
  if (style) cell.style = style;
  return cell;
}

export function* cellsOfChunk(chunk: Chunk) {
  for (const { row, column } of positionsIn(chunk.area)) {
    yield { row, column, cell: cellIn(chunk, row - chunk.area.top, column - chunk.area.left) };
  }
}
