import fc from "fast-check";
import { expect, test } from "vitest";
import { Calculator } from "../../src/calc/calculator.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { cellsIn } from "../../src/workbook/cells.ts";
import { invertAll, Transaction } from "../../src/workbook/transaction.ts";
import { requirePossible } from "../../src/workbook/validate.ts";
import { EDIT_KINDS, editsFrom, furnishedWorkbook, inOrder, recipes } from "../support/arbitrary-edits.ts";
import { seed } from "../support/seed.ts";

test("any edits followed by their inverses, stored as plain data, give the starting snapshot exactly", () => {
  const seen = new Set();
  const property = fc.property(recipes(), recipes(), (first, second) => {
    const start = applyAll(furnishedWorkbook(), editsFrom(furnishedWorkbook(), first));
    const edits = editsFrom(start, second);
    for (const { kind } of edits) seen.add(kind);
    const undone = JSON.parse(JSON.stringify(invertAll(start, edits))).reduce(
      (snapshot, edit) => {
        requirePossible(new Transaction(snapshot, [edit]));
        return applyAll(snapshot, [edit]);
      },
      applyAll(start, edits),
    );
    expect(inOrder(undone)).toEqual(inOrder(start));
  });
  fc.assert(property, { seed: seed(6), numRuns: 200 });
  expect([...seen].sort()).toEqual(EDIT_KINDS.toSorted());
});

const results = ({ sheets }) =>
  sheets.map((sheet) => [...cellsIn(sheet)].map(({ row, column, cell }) => [row, column, cell.value]));

const isCalculated = ({ sheets }) =>
  sheets.every((sheet) => [...cellsIn(sheet)].every(({ cell }) => !cell.uncalculated));

test("the calculator follows any edits as a calculation from scratch does, and comes back with their inverses", () => {
  const start = recalculate(furnishedWorkbook());
  const property = fc.property(recipes(EDIT_KINDS, 4), recipes(EDIT_KINDS, 4), (first, second) => {
    const calculator = new Calculator(start);
    const inverses = [first, second].map((drawn) => {
      const edits = editsFrom(calculator.snapshot, drawn);
      const inverse = invertAll(calculator.snapshot, edits);
      const afresh = recalculate(calculator.apply(edits));
      // A circular reference has no one result.
      if (isCalculated(afresh)) expect(results(calculator.snapshot)).toEqual(results(afresh));
      return inverse;
    });
    for (const inverse of inverses.reverse()) calculator.apply(inverse);
    expect(inOrder(calculator.snapshot)).toEqual(inOrder(start));
  });
  fc.assert(property, { seed: seed(6), numRuns: 60 });
});
