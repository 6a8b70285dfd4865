import { range } from "es-toolkit";
import { groupBy } from "../../../base/lists.ts";
import { isError, type Value } from "../../../workbook/snapshot.ts";
import { errorIn, extentOf, firstOf, type Implementation, matrixOf } from "../../formulas/operand.ts";
import { CALC_ERROR, toLogical, VALUE_ERROR } from "../../values/coercion.ts";
import { Matrix, requireRoom } from "../../values/matrix.ts";
import { around } from "./define.ts";

/** The library refuses one condition for all the rows. */
export const filter = around("FILTER", ([given, include, otherwise], original, frame) => {
  const { height, width } = extentOf(include);
  if (height * width > 1) return original(given, include, otherwise);
  const isKept = toLogical(firstOf(include, frame));
  return isError(isKept) ? isKept : isKept ? matrixOf(given, frame) : (otherwise ?? CALC_ERROR);
});

const folded = (value: Value): Value => (typeof value === "string" ? value.toLowerCase() : value);

/** The library takes the text "7" for the number. */
export const unique: Implementation = ([given, across, onlyOnce], frame) => {
  const matrix = matrixOf(given, frame);
  const [along, beside] = across ? (["width", "height"] as const) : (["height", "width"] as const);
  const itemAt = (line: number, place: number) => (across ? matrix.get(place, line) : matrix.get(line, place));
  // The last stored line stands for the rest of a whole column, so one more shows that it repeats.
  const lines = range(Math.min(matrix[along], matrix.stored[along] + 1));
  const places = range(matrix.stored[beside]);
  const groups = groupBy(lines, (line) => JSON.stringify(places.map((place) => folded(itemAt(line, place)))));
  const kept = [...groups.values()].filter((group) => !onlyOnce || group.length === 1).map(([first = 0]) => first);
  if (kept.length === 0) return errorIn(given) ?? CALC_ERROR;
  return Matrix.build({ height: matrix.height, width: matrix.width, [along]: kept.length }, (row, column) =>
    across ? itemAt(kept[column] ?? 0, row) : itemAt(kept[row] ?? 0, column),
  );
};

/** The library would fill memory with an array of any size. */
export const sized = (name: string): Implementation =>
  around(name, ([rows = 1, columns = 1, ...others], original) => {
    requireRoom({ height: Number(rows), width: Number(columns) });
    return original(rows, columns, ...others);
  });

/** The library reads text as numbers. */
export const ofNumbersOnly = (name: string): Implementation =>
  around(name, (operands, original, frame) => {
    const stray = operands
      .flatMap((given) => matrixOf(given, frame).items())
      .find((value) => typeof value !== "number");
    return stray === undefined ? original(...operands) : isError(stray) ? stray : VALUE_ERROR;
  });
