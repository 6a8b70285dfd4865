import type { Rect } from "../../formula/rect.ts";
import type { Value } from "../../workbook/snapshot.ts";
import { absorb, type Trace } from "../formulas/operand.ts";
import { Matrix, type Size } from "../values/matrix.ts";

/** Gives a cell's value and notes its history on the trace. */
export type ReadCell = (trace: Reading, row: number, column: number) => Value;

export interface Reading extends Trace {
  /** A value came from a cycle that is still being iterated. */
  provisional?: boolean;
}

/** The values of all ranges that start in one cell and grow the same way, as those of running totals do. */
interface Strip {
  readonly values: Value[];
  /** The trace so far, at each position where it grew. */
  readonly traces: { readonly position: number; readonly trace: Trace }[];
  readonly matrices: Map<number, Matrix>;
}

const MOST_VALUES = 16_000_000;

/** Ranges of one sheet that have been read. A range read twice is the same Matrix, which lets functions index it. */
export class RangeCache {
  private readonly strips = new Map<string, Strip>();
  private held = 0;

  /** Undefined if the range holds a provisional value, and so must be read afresh each time. */
  read(trace: Trace, { top, left }: Rect, size: Size, stored: Size, readCell: ReadCell): Matrix | undefined {
    const count = stored.height * stored.width;
    const strip = this.stripAt(`${top} ${left} ${stored.height === 1 ? "across" : stored.width}`);
    const { values, traces, matrices } = strip;
    for (let position = values.length; position < count; position = values.length) {
      const reading: Reading = { moved: false, differs: false, doubt: undefined, provisional: false };
      const value = readCell(reading, top + Math.floor(position / stored.width), left + (position % stored.width));
      if (reading.provisional) return undefined;
      // Calculating that cell may have read this strip further.
      if (values.length > position) continue;
      values.push(value);
      this.held++;
      if (reading.moved || reading.differs || reading.doubt) note(strip, position, reading);
    }
    const reached = traces.findLast(({ position }) => position < count);
    if (reached) absorb(trace, reached.trace);
    const known = matrices.get(count);
    if (known?.height === size.height && known.width === size.width) return known;
    const matrix = new Matrix(size.height, size.width, values, stored);
    matrices.set(count, matrix);
    return matrix;
  }

  private stripAt(key: string): Strip {
    const known = this.strips.get(key);
    if (known) return known;
    if (this.held > MOST_VALUES) {
      this.strips.clear();
      this.held = 0;
    }
    const strip: Strip = { values: [], traces: [], matrices: new Map() };
    this.strips.set(key, strip);
    return strip;
  }
}

function note({ traces }: Strip, position: number, reading: Trace): void {
  const last = traces.at(-1)?.trace;
  const isNews =
    !last || (reading.moved && !last.moved) || (reading.differs && !last.differs) || (reading.doubt && !last.doubt);
  if (!isNews) return;
  const trace = { moved: false, differs: false, doubt: undefined, ...last };
  absorb(trace, reading);
  traces.push({ position, trace });
}
