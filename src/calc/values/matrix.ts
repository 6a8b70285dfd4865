import type { Value } from "../../workbook/snapshot.ts";
import { NOT_AVAILABLE } from "./coercion.ts";

export interface Size {
  readonly height: number;
  readonly width: number;
}

const MOST_VALUES = 20_000_000;

/** Guards memory. The evaluator reports the formula as too large. */
export function requireRoom({ height, width }: Size): void {
  if (height * width > MOST_VALUES) throw new RangeError("Array too large");
}

/**
 * An array of values. Its last stored row and column repeat to its full size, so `A:A="x"` costs only the rows in use.
 */
export class Matrix implements Size {
  private restored: Matrix | undefined;

  /** @param values row by row. Ranges that start alike share them, so there may be more than are stored. */
  constructor(
    readonly height: number,
    readonly width: number,
    readonly values: readonly Value[],
    readonly stored: Size = { height, width },
  ) {}

  static build(size: Size, valueAt: (row: number, column: number) => Value, stored = size): Matrix {
    requireRoom(stored);
    const values: Value[] = [];
    for (let row = 0; row < stored.height; row++) {
      for (let column = 0; column < stored.width; column++) values.push(valueAt(row, column));
    }
    return new Matrix(size.height, size.width, values, { height: stored.height, width: stored.width });
  }

  /** Without values, it is one blank. */
  static column(values: readonly Value[]): Matrix {
    return new Matrix(Math.max(values.length, 1), 1, values);
  }

  /** The stored values, row by row. */
  items(): Value[] {
    return this.values.slice(0, this.count);
  }

  map(change: (value: Value, index: number) => Value): Matrix {
    const values = this.values.length === this.count ? this.values : this.items();
    return new Matrix(this.height, this.width, values.map(change), this.stored);
  }

  /** How many values are stored. */
  get count(): number {
    return this.stored.height * this.stored.width;
  }

  get repeats(): boolean {
    return this.count < this.height * this.width;
  }

  get(row: number, column: number): Value {
    const { height, width } = this.stored;
    return this.values[Math.min(row, height - 1) * width + Math.min(column, width - 1)] ?? null;
  }

  /** As an operator sees it: a single row or column repeats, and anything else ends in #N/A. */
  stretched(row: number, column: number): Value {
    const outside = (row >= this.height && this.height > 1) || (column >= this.width && this.width > 1);
    return outside ? NOT_AVAILABLE : this.get(row, column);
  }

  /** How many cells a stored value stands for. */
  weightAt(index: number): number {
    const { height, width } = this.stored;
    const down = index >= (height - 1) * width ? this.height - height + 1 : 1;
    return index % width === width - 1 ? down * (this.width - width + 1) : down;
  }

  /** The same array with more of it stored. */
  storing(stored: Size): Matrix {
    if (sameSize(this.stored, stored)) return this;
    if (!this.restored || !sameSize(this.restored.stored, stored)) {
      this.restored = Matrix.build(this, (row, column) => this.get(row, column), stored);
    }
    return this.restored;
  }
}

export const sameSize = (a: Size, b: Size): boolean => a.height === b.height && a.width === b.width;

export const largest = (sizes: readonly Size[]): Size => ({
  height: Math.max(...sizes.map(({ height }) => height)),
  width: Math.max(...sizes.map(({ width }) => width)),
});

/** Builds the array that results from pairing the items of several. */
export function pairUp(matrices: readonly Matrix[], valueAt: (row: number, column: number) => Value): Matrix {
  const size = largest(matrices);
  const needed = (matrix: Matrix, side: keyof Size) =>
    matrix[side] > 1 && matrix[side] < size[side] ? matrix[side] + 1 : matrix.stored[side];
  const stored = largest(
    matrices.map((matrix) => ({ height: needed(matrix, "height"), width: needed(matrix, "width") })),
  );
  return Matrix.build(size, valueAt, stored);
}

/** One value or many. */
export type Values = Value | Matrix;

export const itemOf = (values: Values, row: number, column: number): Value =>
  values instanceof Matrix ? values.stretched(row, column) : values;

/** Applies `operate` to single values, or item by item if any is an array. */
export function combine(operands: readonly Values[], operate: (items: Value[]) => Value): Values {
  const matrices = operands.filter((operand) => operand instanceof Matrix);
  const valueAt = (row: number, column: number) => operate(operands.map((operand) => itemOf(operand, row, column)));
  return matrices.length > 0 ? pairUp(matrices, valueAt) : valueAt(0, 0);
}
