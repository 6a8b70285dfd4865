import { range } from "es-toolkit";
import { expect, test } from "vitest";
import { compare } from "../../src/compare/compare.ts";
import { withCells } from "../../src/workbook/cells.ts";
import { withSheet } from "../../src/workbook/snapshot.ts";
import { calculated } from "../support/calculated.ts";
import { deleteRows, forecast, insertRows, revised } from "../support/versions.ts";
import { setCells, snapshotOf, valueIn } from "../support/workbooks.ts";

function bridge(old, now, output?) {
  const [found] = compare(old, now, { outputs: output && [output] }).bridges;
  const sum = found.steps.reduce((total, { delta }) => total + delta, Number(found.from)) + found.unexplained;
  if (found.unexplained !== null) expect(sum).toBeCloseTo(Number(found.to), 11);
  return found;
}

const stepsOf = ({ steps }) => steps.map(({ cells, delta }) => [cells.join(), Number(delta.toFixed(6))]);
const after = (...edits) => bridge(forecast(), revised(forecast(), ...edits));

const withSaved = (snapshot, sheet, row, column, cell) =>
  withSheet(snapshot, withCells(snapshot.sheets[sheet], [{ row, column, cell }]));

test("each step is measured after those before it", () => {
  const found = after(setCells("Inputs!B1", [[11]]), setCells("Inputs!B5", [[0.2]]));
  expect(found).toMatchObject({ output: "Model!D6", label: "Net income, 2032", unexplained: 0 });
  // 121 more revenue at a margin of 40% and the old tax, and then 5% of the new profit of 451.4.
  expect(stepsOf(found)).toEqual([
    ["Inputs!B1", 36.3],
    ["Inputs!B5", 22.57],
  ]);
});

test("an inserted row and a deleted one each have their own step", () => {
  const found = after(insertRows("Model", 3), setCells("Model!A3", [["Grant", 20, 30, 40]]), deleteRows("Model", 5));
  expect(stepsOf(found)).toEqual([
    ["Model!4:4", 60.75],
    ["Model!3:3", 30],
  ]);
});

test("one assumption in place of another is one step, and not two that cancel", () => {
  const taxes = ["B", "C", "D"].map((column) => `=-SUM(${column}2:${column}4)*Inputs!$B$9`);
  const found = after(
    setCells("Inputs!A9", [["Blended rate", 0.3]]),
    setCells("Model!B5", [taxes]),
    deleteRows("Inputs", 5),
  );
  expect(stepsOf(found)).toEqual([["Model!B5:D5", -20.15]]);
});

test("changes that cancel are both shown, and one that moves nothing is not", () => {
  const found = after(setCells("Inputs!B1", [[20], [50]]), setCells("Model!A3", [["Parts"]]));
  expect(stepsOf(found)).toEqual([
    ["Inputs!B1", 363],
    ["Inputs!B2", -363],
  ]);
});

test("small steps are grouped", () => {
  const version = (figures) =>
    calculated({
      S: { A1: [...figures.map((figure, index) => [`Cost ${index}`, figure]), ["Net income", "=SUM(B1:B20)"]] },
    });
  const found = bridge(
    version(range(1, 21)),
    version(range(1, 21).map((figure) => (figure === 3 ? 5003 : figure + 0.5))),
  );
  expect(found.steps).toMatchObject([{ delta: 5000 }, { label: "19 smaller steps", delta: 9.5 }]);
});

test("changes between which the output is an error are one step", () => {
  const version = (divisor, formula) =>
    calculated({
      S: {
        A1: [
          ["Shares", divisor],
          ["Value", formula],
        ],
      },
    });
  expect(stepsOf(bridge(version(1, "=10/B1"), version(3, "=10/(B1-1)"), "S!B2"))).toEqual([["S!B2,S!B1", -5]]);
});

test("a redefined name and a row hidden from a subtotal are steps", () => {
  const names = [{ name: "Rate", formula: "=S!$B$1" }];
  const old = calculated(
    {
      S: {
        A1: [
          ["a", 1],
          ["b", 2],
          ["c", 4],
          ["Value", "=SUBTOTAL(109,B1:B3)*Rate"],
        ],
      },
    },
    { names },
  );
  const now = revised(
    old,
    { kind: "set_name", name: "Rate", definition: { formula: "=S!$B$2" } },
    { kind: "set_lines", sheet: "S", axis: "rows", first: 2, last: 2, change: { hidden: true } },
  );
  expect(stepsOf(bridge(old, now, "S!B4"))).toEqual([
    ["Rate", 7],
    ["S!3:3", -8],
  ]);
});

test("what a move alone does is the move's step", () => {
  const old = calculated({
    S: {
      A1: [
        ["a", 1],
        ["b", 2],
        ["c", 4],
        ["Second", "=INDEX(B1:B3,2)+10"],
      ],
    },
  });
  const found = bridge(old, revised(old, insertRows("S", 2)), "S!B5");
  expect(found).toMatchObject({ steps: [{ label: "Blank row 2 of S inserted", delta: -2 }], unexplained: 0 });
});

test("a saved result that is out of date is unexplained, and not spread over the steps", () => {
  const stale = withSaved(forecast(), 1, 5, 3, { formula: "=SUM(D2:D5)", value: 300 });
  const found = bridge(stale, revised(forecast(), setCells("Inputs!B1", [[11]]), insertRows("Inputs", 1)));
  expect(stepsOf(found)).toEqual([["Inputs!B2", 36.3]]);
  expect(found.unexplained).toBeCloseTo(2.25);
  expect(found.reason).toMatch(/old version afresh/);
});

test("what passes through a function that cannot be calculated is unexplained, and the rest is still explained", () => {
  const version = (fee, ticker, quote) => {
    const sheet = {
      A1: [
        ["Fee", fee],
        ["Ticker", ticker],
        ["Quote", { formula: "=BDP(B2)", value: quote }],
        ["Value", { formula: "=B3-B1", value: quote - fee }],
      ],
    };
    return snapshotOf({ S: sheet });
  };
  const [old, now] = [version(1, 7, 50), version(3, 8, 60)];
  const found = bridge(old, now, "S!B4");
  expect([found.from, found.to]).toEqual([valueIn(old, "S!B4"), valueIn(now, "S!B4")]);
  expect(stepsOf(found)).toEqual([["S!B1", -2]]);
  expect(found).toMatchObject({ unexplained: 10, reason: expect.stringContaining("BDP") });
});

test("a version that was saved without results is calculated", () => {
  const version = (price) => ({
    S: {
      A1: [
        ["Price", price],
        ["Net income", "=B1*2"],
      ],
    },
  });
  const comparison = compare(calculated(version(1)), snapshotOf(version(4)));
  expect(comparison).toMatchObject({
    effects: 1,
    bridges: [{ from: 2, to: 8, steps: [{ delta: 6 }], unexplained: 0 }],
  });
});

test("an actual typed over a forecast, which the line above now reads, has a step of its own", () => {
  const version = (profit, costs) =>
    calculated({
      S: {
        A1: [
          ["Sales", 100],
          ["Profit", profit],
          ["Costs", costs],
          ["Net income", "=B2+B3/10"],
        ],
      },
    });
  expect(stepsOf(bridge(version("=B1*0.4", "=B1-B2"), version("=B1-B3", 70)))).toEqual([
    ["S!B3", 1],
    ["S!B2", -10],
  ]);
});

test("an output that reads a data table is explained", () => {
  const table = { formula: "=TABLE(,B1)", mode: "data-table", span: { rows: 2, columns: 1 } };
  const version = (units) =>
    calculated({
      S: {
        A1: [
          ["Price", 1],
          ["Units", units],
          [null, "=B1*B2"],
          [2, table],
          [3, { spilled: true }],
          ["Best case", "=B5"],
        ],
      },
    });
  expect(stepsOf(bridge(version(10), version(11), "S!B6"))).toEqual([["S!B2", 3]]);
});

test("an output that became an error says with which change", () => {
  const found = after(setCells("Inputs!B1", [[11]]), setCells("Model!D4", [["=1/0"]]));
  expect(found).toMatchObject({
    to: "#DIV/0!",
    steps: [],
    unexplained: null,
    reason: expect.stringContaining("Premises"),
  });
});

test.each([
  ["Nowhere!A1", /Nowhere/],
  ["Model!B2:C2", /more than one cell/],
  ["Model!Z9", /is empty/],
])("the output %s is refused", (output, message) => {
  expect(() => compare(forecast(), forecast(), { outputs: [output] })).toThrow(message);
});
