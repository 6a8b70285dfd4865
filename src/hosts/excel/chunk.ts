import type { Area } from "../../formula/address.ts";
import type { Cell, Value } from "../../workbook/snapshot.ts";
import { inChunks, whole } from "./batches.ts";
import { CELLS_PER_READ, cellCount } from "./blocks.ts";
import type { Link } from "./link.ts";
import { rangeOf } from "./ranges.ts";
import { withNumberFormat } from "./styles.ts";

/** When it takes several batches anyway they are smaller, since parsing a response holds up the pane. */
const CELLS_PER_LONG_READ = 30_000;

type Raw = string | number | boolean;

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

function queueChunk(context: Excel.RequestContext, area: Area): () => Chunk {
  const range = rangeOf(context, area).load("values,formulas,valueTypes,numberFormat,hasSpill,savedAsArray");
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

export function readChunks(link: Link, areas: readonly Area[], signal?: AbortSignal): AsyncGenerator<Chunk> {
  const cellsPerBatch = cellCount(areas) <= CELLS_PER_READ ? CELLS_PER_READ : CELLS_PER_LONG_READ;
  return inChunks(link, areas, { cellsPerBatch, queue: queueChunk, signal });
}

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
