import type { Area } from "../../formula/address.ts";
import { findSheet, isError, type Value } from "../../workbook/snapshot.ts";
import {
  errorIn,
  type Frame,
  type Implementation,
  matrixOf,
  type Operand,
  Reference,
  valuesOf,
} from "../formulas/operand.ts";
import { VALUE_ERROR } from "../values/coercion.ts";
import { Matrix } from "../values/matrix.ts";
import { integersOf } from "./arguments.ts";

/** By function number, from 1. */
const SUMMARIES = `AVERAGE COUNT COUNTA MAX MIN PRODUCT STDEV.S STDEV.P SUM VAR.S VAR.P MEDIAN MODE.SNGL LARGE SMALL
  PERCENTILE.INC QUARTILE.INC PERCENTILE.EXC QUARTILE.EXC`.split(/\s+/);
const SUBTOTAL_SUMMARIES = 11;
const FIRST_WITH_RANK = 14;

interface Skips {
  readonly hidden: boolean;
  readonly nested: boolean;
  readonly errors: boolean;
}

function valuesIn(area: Area, skips: Skips, frame: Frame): Value[] {
  const sheet = findSheet(frame.cells.snapshot, area.sheet);
  // While a filter is in force, Excel takes every hidden row of the sheet for a filtered one, and always skips those.
  const isFiltered = Boolean(sheet?.filter?.columns.length) || sheet?.tables.some(({ filters }) => filters?.length);
  const skipsHidden = skips.hidden || isFiltered;
  const matrix = frame.cells.matrix(frame, area);
  const { width } = matrix.stored;
  return matrix.items().filter((value, position) => {
    if (value === null) return false;
    const [row, column] = [area.top + Math.floor(position / width), area.left + (position % width)];
    if (skipsHidden && sheet?.rowLines.get(row)?.hidden) return false;
    return (
      !skips.nested ||
      !/\b(SUBTOTAL|AGGREGATE)\(/i.test(frame.cells.formula(frame, { sheet: area.sheet, row, column }) ?? "")
    );
  });
}

function gather(sources: readonly Operand[], skips: Skips, frame: Frame): Matrix {
  const values = sources
    .flatMap((source) => {
      if (source instanceof Reference) return source.areas.flatMap((area) => valuesIn(area, skips, frame));
      return matrixOf(source, frame).items();
    })
    .filter((value) => !(skips.errors && isError(value)));
  return Matrix.column(values);
}

/** These choose the cells, which takes the workbook, and leave the arithmetic to the function that `find` gives. */
export function subtotals(find: (name: string) => Implementation | undefined): Record<string, Implementation> {
  const summarise = (number: number, operands: readonly Operand[], frame: Frame) =>
    find(SUMMARIES[number - 1] ?? "")?.(operands, frame) ?? VALUE_ERROR;
  return {
    SUBTOTAL: ([kind, ...sources], frame) => {
      const integers = integersOf([kind], [0], frame);
      if ("error" in integers) return integers;
      const hidden = integers[0] > 100;
      const number = integers[0] - (hidden ? 100 : 0);
      if (number > SUBTOTAL_SUMMARIES) return VALUE_ERROR;
      return (
        sources.map(errorIn).find(Boolean) ??
        summarise(number, [gather(sources, { hidden, nested: true, errors: false }, frame)], frame)
      );
    },
    AGGREGATE: ([kind, options, ...sources], frame) => {
      const integers = integersOf([kind, options], [0, 0], frame);
      if ("error" in integers) return integers;
      const [number, bits] = integers;
      const ranked = number >= FIRST_WITH_RANK;
      if (bits < 0 || bits > 7 || (ranked && sources.length !== 2)) return VALUE_ERROR;
      const skips = { hidden: (bits & 1) > 0, errors: (bits & 2) > 0, nested: bits < 4 };
      if (!ranked) return summarise(number, [gather(sources, skips, frame)], frame);
      return summarise(number, [gather(sources.slice(0, 1), skips, frame), valuesOf(sources[1], frame)], frame);
    },
  };
}
