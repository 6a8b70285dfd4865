import { expect, test } from "vitest";
import { Calculator } from "../../src/calc/calculator.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { compareWithRecalculation } from "../../src/checks/recalculation.ts";
import { calculated, ITERATING } from "../support/calculated.ts";
import { cellOf, setCells, snapshotOf, valueIn } from "../support/workbooks.ts";

const table = (formula, rows, columns) => ({ formula, mode: "data-table", span: { rows, columns } });
const values = (snapshot, ...addresses) => addresses.map((address) => valueIn(snapshot, `S!${address}`));

/** The corner is A1 × C1 + B1, by way of another sheet. */
const twoWay = () =>
  calculated({
    S: { A1: [0, 1, 10, "=SUM(B4:C5)"], A3: [["=T!A1+B1", 2, 3], [4, table("=TABLE(A1,B1)", 2, 2)], [5]] },
    T: { A1: "=S!A1*S!C1" },
  });

test("a two-way table is calculated, with what reads it", () => {
  expect(values(twoWay(), "B4", "C4", "B5", "C5", "D1")).toEqual([24, 34, 25, 35, 118]);
  expect(cellOf(recalculate(twoWay()), "S!C5")).toEqual({ value: 35, spilled: true });
});

test("one-way tables take their input across or down, for several formulas", () => {
  const snapshot = calculated({
    S: {
      A1: 1,
      A3: [[null, "=A1*2", "=A1"], [5, table("=TABLE(,A1)", 2, 2)], [6]],
      A8: [
        [null, 7, 8],
        ["=A1+1", table("=TABLE(A1,)", 1, 2)],
      ],
    },
  });
  expect(values(snapshot, "B4", "C4", "B5", "C5", "B9", "C9")).toEqual([10, 5, 12, 6, 8, 9]);
});

test.each([
  ["an input that leaves the corner as it is", "S!C1", 100, 305],
  ["a heading", "S!C3", 7, 75],
  ["a formula of the model", "T!A1", "=S!A1^2", 14],
  ["a formula that becomes a number", "T!A1", 1, 6],
])("an edit to %s is followed, previewed and undone", (_what, address, entry, expected) => {
  const saved = twoWay();
  const calculator = new Calculator(saved);
  const edits = [setCells(address, [[entry]])];
  expect(calculator.whatIf(edits, "preview").value({ sheet: "S", row: 4, column: 2 })).toBe(expected);
  expect(cellOf(calculator.apply(edits), "S!C5")).toEqual({ value: expected, spilled: true });
  const { formula, value } = cellOf(saved, address);
  expect(calculator.apply([setCells(address, [[formula ?? value]])]).sheets).toEqual(saved.sheets);
});

test("a trial leaves the table out, and says so", () => {
  const scenario = new Calculator(twoWay()).whatIf([setCells("S!C1", [[100]])]);
  expect(scenario.reason({ sheet: "S", row: 0, column: 3 })).toContain("data table");
});

test("a table whose saved results are not reproduced keeps them, marked", () => {
  const saved = snapshotOf({
    S: {
      A1: [1, 2],
      A3: [
        [null, { formula: "=A1*B1", value: 2 }],
        [5, { ...table("=TABLE(,A1)", 1, 1), value: 99 }],
      ],
    },
  });
  const after = new Calculator(saved).apply([setCells("S!B1", [[3]])]);
  expect(cellOf(after, "S!B4")).toMatchObject({ value: 99, uncalculated: expect.stringContaining("not reproduce") });
});

test("a table is marked if its inputs reach what cannot be calculated", () => {
  const cells = {
    A1: 1,
    A3: [
      [null, { formula: "=MACRO(A1)", value: 2 }],
      [5, { ...table("=TABLE(,A1)", 1, 1), value: 9 }],
    ],
  };
  expect(cellOf(calculated({ S: cells }), "S!B4")).toMatchObject({
    value: 9,
    uncalculated: expect.stringContaining("MACRO"),
  });
});

test("trials go through cycles, spills, computed references and long chains", () => {
  const chain = Array.from({ length: 200 }, (_, row) => [`=H${row + 1}+1`]);
  const apart = Array.from({ length: 200 }, (_, row) => [`=J${row + 1}+1`]);
  const cells = {
    A1: [2, "=A1+B1/2", '=INDIRECT("A1")*3'],
    A3: [
      [null, "=B1", "=C1", "=SUM(G1#)", "=H201+IF(A1>2,J201,0)"],
      [4, table("=TABLE(,A1)", 1, 4)],
    ],
    G1: "=SEQUENCE(A1)",
    H1: [["=A1"], ...chain],
    J1: [[0], ...apart],
  };
  expect(values(calculated({ S: cells }, ITERATING), "B4", "C4", "D4", "E4")).toEqual([
    expect.closeTo(8, 9),
    12,
    10,
    404,
  ]);
});

test("each trial draws its own random numbers", () => {
  const snapshot = calculated({ S: { B1: "=RAND()", A3: [[null, "=B1"], [1, table("=TABLE(,A1)", 2, 1)], [2]] } });
  expect(new Set(values(snapshot, "B3", "B4", "B5")).size).toBe(3);
});

test("the audit finds a table out of date, unless chance went into it", () => {
  const staleIn = (formula) => {
    const rows = [
      [null, { formula, value: 0.5 }],
      [1, { ...table("=TABLE(,A1)", 2, 1), value: 0.1 }],
      [2, { value: 0.9, spilled: true }],
    ];
    return compareWithRecalculation(snapshotOf({ S: { A3: rows } })).stale.size;
  };
  expect([staleIn("=A1+0.5"), staleIn("=A1+RAND()")]).toEqual([2, 0]);
});
