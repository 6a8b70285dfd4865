import type { CellError, Value } from "../../workbook/snapshot.ts";
import { cancelled, DIVISION_ERROR, finite } from "../values/coercion.ts";
import type { Matrix } from "../values/matrix.ts";

/** What SUM, COUNT, COUNTA, AVERAGE, MIN and MAX need to know of some values. */
export class Tally {
  sum = 0;
  numbers = 0;
  filled = 0;
  least = Infinity;
  greatest = -Infinity;
  error: CellError | undefined;
  /** The sum before its last addition. */
  private previous = 0;

  add(value: Value, times = 1): void {
    if (value === null || times === 0) return;
    this.filled += times;
    if (typeof value === "object") this.error ??= value;
    if (typeof value !== "number") return;
    this.previous = this.sum;
    this.sum += value * times;
    this.numbers += times;
    if (value < this.least) this.least = value;
    if (value > this.greatest) this.greatest = value;
  }

  merge(other: Tally): this {
    if (other.numbers > 0) this.previous = this.sum + other.previous;
    this.sum += other.sum;
    this.numbers += other.numbers;
    this.filled += other.filled;
    this.least = Math.min(this.least, other.least);
    this.greatest = Math.max(this.greatest, other.greatest);
    this.error ??= other.error;
    return this;
  }

  addMatrix(matrix: Matrix): void {
    const { values, count } = matrix;
    const reached = Math.floor(count / STRIDE);
    if (reached > 0) this.merge(checkpoint(values, reached));
    for (let index = reached * STRIDE; index < count; index++) this.add(values[index] ?? null);
    if (!matrix.repeats) return;
    const { height, width } = matrix.stored;
    const step = width < matrix.width ? 1 : 0;
    for (let index = step ? 0 : (height - 1) * width; index < count; index++)
      this.add(values[index] ?? null, matrix.weightAt(index) - 1);
  }

  get total(): Value {
    return this.error ?? finite(cancelled(this.sum, this.previous));
  }

  get average(): Value {
    return this.error ?? (this.numbers > 0 ? finite(this.sum / this.numbers) : DIVISION_ERROR);
  }

  get minimum(): Value {
    return this.error ?? (this.numbers > 0 ? this.least : 0);
  }

  get maximum(): Value {
    return this.error ?? (this.numbers > 0 ? this.greatest : 0);
  }
}

const STRIDE = 64;
const checkpoints = new WeakMap<readonly Value[], Tally[]>();

/** The tally of the first `strides` strides. Running totals share their values, so each adds up only its last few. */
function checkpoint(values: readonly Value[], strides: number): Tally {
  const known = checkpoints.get(values) ?? [new Tally()];
  checkpoints.set(values, known);
  while (known.length <= strides) {
    const tally = new Tally().merge(known.at(-1) ?? new Tally());
    for (let index = (known.length - 1) * STRIDE; index < known.length * STRIDE; index++)
      tally.add(values[index] ?? null);
    known.push(tally);
  }
  return known[strides] ?? new Tally();
}
