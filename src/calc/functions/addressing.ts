import { type Area, areaOf, cornerOf, formatPosition, quoteSheet } from "../../formula/address.ts";
import { heightOf, widthOf } from "../../formula/rect.ts";
import type { Value } from "../../workbook/snapshot.ts";
import {
  areaIn,
  errorIn,
  extentOf,
  type Frame,
  firstOf,
  type Implementation,
  matrixOf,
  type Operand,
  partOf,
  Reference,
} from "../formulas/operand.ts";
import { referenceTo } from "../formulas/ranges.ts";
import { NOT_AVAILABLE, REFERENCE_ERROR, VALUE_ERROR } from "../values/coercion.ts";
import { Matrix } from "../values/matrix.ts";
import { integersOf } from "./arguments.ts";
import { indirect } from "./indirect.ts";

// Functions that make or inspect references, which the library can do only with its own workbook.

const index: Implementation = ([given, ...rest], frame) => {
  const integers = integersOf(rest, [0, 0, 1], frame);
  if (errorIn(given) || "error" in integers) return "error" in integers ? (errorIn(given) ?? integers) : given;
  const area = given instanceof Reference ? given.areas[integers[2] - 1] : undefined;
  if (given instanceof Reference ? !area : integers[2] > 1) return REFERENCE_ERROR;
  const source = area ? new Reference([area]) : given;
  const { height, width } = extentOf(source);
  const [row, column] = rest.length === 1 && height === 1 ? [0, integers[0]] : integers;
  if (row < 0 || column < 0) return VALUE_ERROR;
  if (row > height || column > width) return REFERENCE_ERROR;
  return partOf(source, {
    top: (row || 1) - 1,
    left: (column || 1) - 1,
    bottom: (row || height) - 1,
    right: (column || width) - 1,
  });
};

const offset: Implementation = ([given, ...rest], frame) => {
  const area = areaIn(given);
  if (!area) return errorIn(given) ?? VALUE_ERROR;
  // A size between 0 and 1 counts as 1.
  const moves = rest.map((size, at) =>
    at >= 2 && typeof size === "number" && Math.abs(size) < 1 ? Math.sign(size) : size,
  );
  const integers = integersOf(moves, [0, 0, heightOf(area), widthOf(area)], frame);
  if ("error" in integers) return integers;
  const [down, across, height, width] = integers;
  if (height === 0 || width === 0) return REFERENCE_ERROR;
  // A negative size reaches up or to the left.
  const [top, left] = [area.top + down + Math.min(height + 1, 0), area.left + across + Math.min(width + 1, 0)];
  return referenceTo([
    { sheet: area.sheet, top, left, bottom: top + Math.abs(height) - 1, right: left + Math.abs(width) - 1 },
  ]);
};

function ofArea(inspect: (area: Area, frame: Frame) => Operand): Implementation {
  return (operands, frame) => {
    const area = operands[0] == null ? areaOf(frame) : areaIn(operands[0]);
    return area ? inspect(area, frame) : (errorIn(operands[0]) ?? VALUE_ERROR);
  };
}

function eachFormula(describe: (formula: string | undefined) => Value): Implementation {
  return ofArea(({ sheet, top, left, ...area }, frame) =>
    Matrix.build({ height: area.bottom - top + 1, width: area.right - left + 1 }, (row, column) =>
      describe(frame.cells.formula(frame, { sheet, row: top + row, column: left + column })),
    ),
  );
}

const cell: Implementation = ([kind, given], frame) => {
  const [asked, area] = [String(firstOf(kind, frame)).toLowerCase(), areaIn(given)];
  if (area && asked === "row") return area.top + 1;
  if (area && asked === "col") return area.left + 1;
  if (area && asked === "contents") return firstOf(given, frame);
  if (area && asked === "type") {
    const value = firstOf(given, frame);
    return value === null ? "b" : typeof value === "string" ? "l" : "v";
  }
  if (area && asked === "address") {
    const prefix = area.sheet === frame.sheet ? "" : `${quoteSheet(area.sheet)}!`;
    return prefix + formatPosition(cornerOf(area)).replace(/[A-Z]+|\d+/g, "$$$&");
  }
  return errorIn(given) ?? frame.refuse(`asks CELL for "${asked}", which only Excel knows`);
};

const sheet: Implementation = ([given], frame) => {
  const name = given instanceof Reference ? given.areas[0]?.sheet : given === undefined ? frame.sheet : given;
  const position = typeof name === "string" ? frame.cells.scope.indexOf(name) : -1;
  return position < 0 ? (errorIn(given) ?? NOT_AVAILABLE) : position + 1;
};

const sheets: Implementation = ([given], frame) => {
  if (given instanceof Reference) return new Set(given.areas.map((area) => area.sheet)).size;
  return given === undefined ? frame.cells.scope.sheets.length : (errorIn(given) ?? NOT_AVAILABLE);
};

/** Cuts blank rows and columns from the edges. Each mode is 1 for the start, 2 for the end or 3 for both. */
const trimRange: Implementation = ([given, ...modes], frame) => {
  const integers = integersOf(modes, [3, 3], frame);
  if ("error" in integers) return integers;
  const { values, count, stored, height, width } = matrixOf(given, frame);
  let [top, left, bottom, right] = [height, width, -1, -1];
  for (let position = 0; position < count; position++) {
    if (values[position] === null) continue;
    const [row, column] = [Math.floor(position / stored.width), position % stored.width];
    [top, left, bottom, right] = [Math.min(top, row), Math.min(left, column), row, Math.max(right, column)];
  }
  const [rows, columns] = integers;
  if (bottom < 0) return REFERENCE_ERROR;
  return partOf(given, {
    top: rows & 1 ? top : 0,
    left: columns & 1 ? left : 0,
    bottom: rows & 2 ? bottom : height - 1,
    right: columns & 2 ? right : width - 1,
  });
};

export const ADDRESSING: Readonly<Record<string, Implementation>> = {
  INDEX: index,
  OFFSET: offset,
  INDIRECT: indirect,
  TRIMRANGE: trimRange,
  ROW: ofArea((area) => Matrix.build({ height: heightOf(area), width: 1 }, (row) => area.top + row + 1)),
  COLUMN: ofArea((area) => Matrix.build({ height: 1, width: widthOf(area) }, (_row, column) => area.left + column + 1)),
  ROWS: ([given]) => errorIn(given) ?? extentOf(given).height,
  COLUMNS: ([given]) => errorIn(given) ?? extentOf(given).width,
  AREAS: ([given]) => (given instanceof Reference ? given.areas.length : (errorIn(given) ?? VALUE_ERROR)),
  ISREF: ([given]) => given instanceof Reference,
  ISFORMULA: eachFormula((formula) => formula !== undefined),
  FORMULATEXT: eachFormula((formula) => formula ?? NOT_AVAILABLE),
  CELL: cell,
  SHEET: sheet,
  SHEETS: sheets,
};
