import { needsArrayEvaluation } from "../../../src/formula/array-evaluation.ts";
import { shapeOf } from "../../../src/formula/shape.ts";
import { cellsIn, spanRect } from "../../../src/workbook/cells.ts";

const knownShapes = new Map();

export function calculatesOnArrays(formula) {
  const shape = shapeOf(formula);
  if (!knownShapes.has(shape)) knownShapes.set(shape, needsArrayEvaluation(formula, []));
  return knownShapes.get(shape);
}

const spansBySheet = new WeakMap();

export function spansOn(sheet) {
  if (!spansBySheet.has(sheet.rows)) {
    const anchors = [...cellsIn(sheet)].filter(({ cell }) => cell.span || cell.mode === "array");
    spansBySheet.set(
      sheet.rows,
      anchors.map((placed) => ({
        ...spanRect(placed),
        ...placed.cell,
        isSpill: !["array", "data-table"].includes(placed.cell.mode),
      })),
    );
  }
  return spansBySheet.get(sheet.rows);
}
