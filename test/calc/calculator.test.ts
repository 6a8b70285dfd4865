import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Calculator } from "../../src/calc/calculator.ts";
import { calculateMissing, recalculate } from "../../src/calc/recalculate.ts";
import { cornerOf, formatCell, formatPosition } from "../../src/formula/address.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { cellsIn } from "../../src/workbook/cells.ts";
import { invertAll } from "../../src/workbook/transaction.ts";
import { calculated, ITERATING } from "../support/calculated.ts";
import { seed } from "../support/seed.ts";
import { area, cellOf, setCells, snapshotOf, valueIn } from "../support/workbooks.ts";

const at = (address) => cornerOf(area(address));
const set = (address, entry) => [setCells(address, [[entry]])];
const valuesIn = (snapshot, address) =>
  [...cellsIn(snapshot.sheets[0], area(address))].map(({ cell }) => cell.value?.error ?? cell.value);
const saved = (formula, value) => ({ formula, value });
const cellsOf = (snapshot) => snapshot.sheets.map((sheet) => [...cellsIn(sheet)]);

describe("recalculating afresh", () => {
  test("ignores saved results, and keeps those that it cannot replace", () => {
    const snapshot = calculated({
      S: { A1: [2, saved("=A1*2", 99), saved("=[1]X!A1", 7), "=B1+C1", saved("=MACRO(A1)", 3)] },
    });
    expect(valuesIn(snapshot, "S!A1:E1")).toEqual([2, 4, 7, 11, 3]);
    expect(cellOf(snapshot, "S!C1").uncalculated).toBe("links to another workbook");
    expect(cellOf(snapshot, "S!D1").uncalculated).toBeUndefined();
    expect(cellOf(snapshot, "S!E1").uncalculated).toContain("MACRO");
  });

  test("makes nothing of a cell that has no result", () => {
    const snapshot = calculated({ S: { A1: ["=[1]X!A1", "=A1+1", "=B1+1"] } });
    expect(cellOf(snapshot, "S!C1")).toMatchObject({
      value: null,
      uncalculated: "depends on S!A1 (links to another workbook)",
    });
  });

  test("fills in only what is missing", () => {
    const filled = calculateMissing(snapshotOf({ S: { A1: [2, saved("=A1*2", 5), "=B1+1"] } }));
    expect(valuesIn(filled, "S!A1:C1")).toEqual([2, 5, 6]);
    expect(calculateMissing(filled)).toBe(filled);
  });

  test("follows a chain 100,000 deep against the reading order", () => {
    const calculator = new Calculator(
      calculated({ S: { A1: Array.from({ length: 100_000 }, (_, row) => [`=A${row + 2}+1`]) } }),
    );
    expect(valueIn(calculator.snapshot, "S!A1")).toBe(100_000);
    expect(calculator.whatIf(set("S!A100001", 5)).value(at("S!A1"))).toBe(100_005);
  });
});

describe("applying edits", () => {
  test("recalculates dependents of values and of new formulas, and shares the other rows", () => {
    const calculator = new Calculator(calculated({ S: { A1: [1, "=A1*2"], A2: "=SUM(A1:C1)", A3: "=5" } }));
    const untouched = calculator.snapshot.sheets[0].rows.get(2);
    calculator.apply(set("S!C1", "=B1*10"));
    expect(valueIn(calculator.apply(set("S!A1", 2)), "S!A2")).toBe(46);
    expect(calculator.snapshot.sheets[0].rows.get(2)).toBe(untouched);
  });

  test("follows OFFSET and INDIRECT to wherever they point now", () => {
    const calculator = new Calculator(
      calculated({ S: { A1: [1, 10, 20], A2: ["=OFFSET(A1,0,A1)", '=INDIRECT("A2")+1'] } }),
    );
    calculator.apply(set("S!A1", 2));
    expect(valueIn(calculator.apply(set("S!C1", 30)), "S!B2")).toBe(31);
  });

  test("sheets come and go", () => {
    const calculator = new Calculator(calculated({ S: { A1: ["=New!A1+1", "=SHEETS()"] } }));
    calculator.apply([{ kind: "add_sheet", sheet: "New" }]);
    expect(valuesIn(calculator.snapshot, "S!A1:B1")).toEqual([1, 2]);
    expect(valueIn(calculator.apply(set("new!A1", 4)), "S!A1")).toBe(5);
    expect(valuesIn(calculator.apply([{ kind: "remove_sheet", sheet: "New" }]), "S!A1:B1")).toEqual(["#REF!", 1]);
  });

  test("a spill grows, shrinks, is blocked and comes back", () => {
    const calculator = new Calculator(calculated({ S: { A1: [2, "=SEQUENCE(A1)", "=SUM(B1#)", "=B4"] } }));
    const shown = (edits) => valuesIn(calculator.apply(edits), "S!B1:D9");
    expect(shown(set("S!A1", 4))).toEqual([1, 10, 4, 2, 3, 4]);
    expect(shown(set("S!B3", "x"))).toEqual(["#SPILL!", "#REF!", 0, "x"]);
    expect(shown(set("S!B3", null))).toEqual([1, 10, 4, 2, 3, 4]);
    expect(shown(set("S!B2", null))).toEqual([1, 10, 4, 2, 3, 4]);
    expect(shown(set("S!A1", 2))).toEqual([1, 3, 0, 2]);
    expect(shown(set("S!B1", "=B2+1"))).toEqual([1, 1, 0]);
  });

  test("under manual calculation, dependents wait", () => {
    const calculator = new Calculator(calculated({ S: { A1: [1, "=A1*2", "=B1+1"] } }));
    calculator.apply([
      { kind: "set_calculation", change: { mode: "manual" } },
      ...set("S!A1", 5),
      ...set("S!D1", "=A1+B1"),
    ]);
    expect(valuesIn(calculator.snapshot, "S!A1:D1")).toEqual([5, 2, 3, 7]);
    expect(calculator.whatIf([]).value(at("S!C1"))).toBe(11);
    expect(valuesIn(calculator.calculate(), "S!A1:D1")).toEqual([5, 10, 11, 15]);
  });

  test("a function that Excel lacks is an error, and one that only we lack is not", () => {
    const snapshot = new Calculator(snapshotOf({ S: {} })).apply([
      setCells("S!A1", [["=SUMM(1)", '=STOCKHISTORY("X",1)', "=RAND()*0"]]),
    ]);
    expect(valuesIn(snapshot, "S!A1:C1")).toEqual(["#NAME?", null, 0]);
    expect(cellOf(snapshot, "S!B1").uncalculated).toContain("STOCKHISTORY");
  });
});

describe("the honesty rule", () => {
  const table = { formula: "=TABLE(,D9)", mode: "data-table", value: 7, span: { rows: 1, columns: 1 } };
  describe.each([
    [saved("=MACRO(A2)", 7), "MACRO"],
    [saved("=A2+[1]X!A1", 7), "another workbook"],
    [saved("=A2+RAND()", 7), "random"],
    [saved("=A2+TODAY()", 7), "clock"],
    [saved("=A2*2", 7), "does not reproduce"],
    [table, "does not reproduce"],
  ])("%j", (cell, reason) => {
    const original = snapshotOf({
      S: { A2: [1, cell, saved("=B2+A2", 8), saved("=A2*3", 3)], A3: [1, saved("=A3+B2", 8)] },
    });

    test("is not predicted, nor is what follows", () => {
      const scenario = new Calculator(original).whatIf(set("S!A2", 2), "preview");
      expect(scenario.unpredictable().map(formatCell)).toEqual(["S!B2", "S!C2", "S!B3"]);
      expect(scenario.reason(at("S!C2"))).toMatch(new RegExp(`^depends on S!B2 .*${reason}`));
      expect(scenario.value(at("S!C2"))).toBeUndefined();
      expect(scenario.changed().map(({ after, written }) => [after, written])).toEqual([
        [2, true],
        [6, false],
      ]);
    });

    test("does not stand in the way while nothing reaches it", () => {
      expect(new Calculator(original).whatIf(set("S!A3", 2)).value(at("S!B3"))).toBe(9);
    });

    test("keeps its result, and is as it was after an undo", () => {
      const calculator = new Calculator(original);
      expect(valuesIn(calculator.apply(set("S!A2", 2)), "S!A2:D2")).toEqual([2, 7, 8, 6]);
      expect(cellOf(calculator.snapshot, "S!B2").uncalculated).toContain(reason);
      expect(cellsOf(calculator.apply(set("S!A2", 1)))).toEqual(cellsOf(original));
      calculator.apply(set("S!B2", 0));
      expect(cellsOf(calculator.apply(invertAll(original, set("S!B2", 0))))).toEqual(cellsOf(original));
    });
  });

  test("a what-if leaves the calculator as it was", () => {
    const calculator = new Calculator(calculated({ S: { A1: [1, "=A1*2", "=A1*3"] } }));
    const before = calculator.snapshot;
    expect(
      calculator
        .whatIf([...set("S!A1", 2), ...set("S!C1", "=B1+RAND()")])
        .unpredictable()
        .map(formatCell),
    ).toEqual(["S!C1"]);
    expect(calculator.snapshot).toBe(before);
    expect(calculator.whatIf([]).value(at("S!B1"))).toBe(2);
  });
});

describe("cycles", () => {
  test("are reported while iteration is off, and solved once it is on", () => {
    const calculator = new Calculator(calculated({ S: { A1: [1, "=A1/2", "=B1+1"] } }));
    calculator.apply(set("S!A1", "=B1+10"));
    expect(cellOf(calculator.snapshot, "S!A1")).toMatchObject({ value: null, uncalculated: "circular reference" });
    expect(cellOf(calculator.snapshot, "S!C1")).toMatchObject({
      value: 1.5,
      uncalculated: "depends on S!B1 (circular reference)",
    });
    calculator.apply([{ kind: "set_calculation", change: { iterate: true } }]);
    expect(cellOf(calculator.snapshot, "S!C1")).toEqual({ formula: "=B1+1", value: expect.closeTo(11, 9) });
  });

  test("are not closed by a branch that is not taken", () => {
    expect(valueIn(calculated({ S: { A1: [0, "=IF(A1,C1,5)", "=B1+1"] } }), "S!C1")).toBe(6);
  });

  test("survive a cold start that divides by a blank, but show a real error", () => {
    expect(valueIn(calculated({ S: { A1: ["=2/B1", "=A1+1"] } }, ITERATING), "S!B1")).toBeCloseTo(2, 9);
    expect(valuesIn(calculated({ S: { A1: ["=B1/C1", "=A1+1"] } }, ITERATING), "S!A1:B1")).toEqual([
      "#DIV/0!",
      "#DIV/0!",
    ]);
  });

  test("that do not converge within the workbook's limit say so", () => {
    expect(cellOf(calculated({ S: { A1: "=A1+1" } }, ITERATING), "S!A1").uncalculated).toContain("does not converge");
    const hurried = { calculation: { ...ITERATING.calculation, maxIterations: 3 } };
    expect(cellOf(calculated({ S: { A1: "=A1/2+1" } }, hurried), "S!A1").uncalculated).toContain("does not converge");
  });

  test("are predicted from results that Excel left only nearly converged", () => {
    const snapshot = snapshotOf({ S: { A1: [1, saved("=B1/2+A1", 1.9995)] } }, ITERATING);
    expect(new Calculator(snapshot).whatIf(set("S!A1", 2)).value(at("S!B1"))).toBeCloseTo(4, 9);
  });
});

test("edits give what calculating afresh gives, what-ifs foretell it, and inverses restore it", () => {
  const index = fc.integer({ min: 0, max: 4 });
  const address = fc.record({ row: index, column: index }).map(formatPosition);
  // Inputs to spills stay outside the grid, since two spills that compete for a cell have no one right answer.
  const formulas = (a, b) => [
    `=${a}+${b}`,
    `=SUM(${a}:${b})`,
    `=IF(${a}>2,${b},1)`,
    `=OFFSET(${a},1,0)`,
    "=SUM(A7:E40)",
    "=MAX(G:G)+G3",
  ];
  const entry = fc.oneof(
    index,
    fc.constant(null),
    fc.tuple(address, address, fc.nat(5)).map(([a, b, kind]) => formulas(a, b)[kind]),
  );
  const edit = fc
    .oneof(
      { weight: 4, arbitrary: fc.tuple(address, entry) },
      fc.tuple(fc.constantFrom("H1", "G3", "B20"), fc.option(index, { freq: 2 })),
    )
    .map(([place, content]) => setCells(`S!${place}`, [[content]]));
  const shown = (snapshot) =>
    [...cellsIn(snapshot.sheets[0])].map(({ row, column, cell }) => [
      row,
      column,
      cell.uncalculated ? "?" : cell.value,
    ]);
  const stripped = (snapshot) => {
    const entries = [...cellsIn(snapshot.sheets[0])].filter(({ cell }) => !cell.spilled);
    return calculated({
      S: Object.fromEntries(
        entries.map((placed) => [formatPosition(placed), placed.cell.formula ?? placed.cell.value]),
      ),
    });
  };
  fc.assert(
    fc.property(
      fc.array(edit, { maxLength: 12 }),
      fc.array(fc.array(edit, { maxLength: 3 }), { maxLength: 5 }),
      (start, batches) => {
        const first = recalculate(applyAll(snapshotOf({ S: { G1: "=SEQUENCE(H1+1)" } }), start));
        const calculator = new Calculator(first);
        const undo = [];
        for (const batch of batches) {
          const scenario = calculator.whatIf(batch);
          undo.unshift(invertAll(calculator.snapshot, batch));
          const after = shown(calculator.apply(batch));
          expect(after).toEqual(shown(stripped(calculator.snapshot)));
          for (const [row, column, value] of after)
            expect(scenario.value({ sheet: "S", row, column }) ?? "?").toEqual(value);
        }
        for (const batch of undo) calculator.apply(batch);
        expect(cellsOf(calculator.snapshot)).toEqual(cellsOf(first));
      },
    ),
    { seed: seed(1), numRuns: 100 },
  );
});
