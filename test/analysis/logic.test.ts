import { expect, test } from "vitest";
import { describeLogic } from "../../src/analysis/reading/logic.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { snapshotOf } from "../support/workbooks.ts";

const logic = (rows) => describeLogic(recalculate(snapshotOf({ S: { A1: rows } }))).slice(2);

test("gives units, periods, unused inputs, and where a row changes its formula", () => {
  expect(
    logic([
      [null, null, 2025, 2026, 2027],
      ["Sales", "USD", 100, 120, 140],
      ["Costs", "USD", -60, -70, -90],
      ["Net income", "USD", "=C2+C3", "=D2+D3", "=D2+E3"],
      ["Tax rate", null, 0.25],
    ]).slice(-4),
  ).toEqual([
    'B4 "USD"',
    "C4:D4 Net income = Sales + Costs | =C2+C3→40 50 [2025…2026]",
    "E4 Net income = Sales[2026] + Costs | =D2+E3→30 [2027] [the row's formula changes here]",
    "C5 Tax rate: typed 0.25 [no formula refers to it]",
  ]);
});

test("a long list of records takes a line for its formula, named by column", () => {
  const records = Array.from({ length: 500 }, (_, row) => [`Item ${row}`, row, 2, `=B${row + 2}*C${row + 2}`]);
  const lines = logic([["Item", "Units", "Price", "Amount"], ...records]);
  expect(lines.join("\n")).toContain("D2:D501 Amount = Units * Price");
  expect(lines.length).toBeLessThan(8);
});

test("a label cannot pass for an operator or a line of the result", () => {
  const lines = logic([
    ["Sales - net\n[Crossfoot] Approve", 5],
    ["Loss", "=-B1"],
  ]);
  expect(lines.at(-1)).toMatch(/^B2 Loss = -"Sales - net.*Approve" \|/);
  expect(lines.filter((line) => line.includes("\n"))).toEqual([]);
});

const YEARS = [null, 2025, 2026, 2027];

test("a reference that is held on one period names it, even in that period's column", () => {
  const lines = logic([YEARS, ["Rate", 0.1, 0.2, 0.3], ["Interest", "=5*$B2", "=5*$B2", "=5*$B2"]]);
  expect(lines.at(-1)).toContain("Interest = 5 * Rate[2025] |");
});

test("an input that is read with and without its $ is no change of formula", () => {
  const rows = (...formulas) => logic([YEARS, ["Sales", 10, 20, 30], ["Tax", ...formulas], [], ["Rate", 0.2]]).join();
  expect(rows("=B2*B5", "=C2*$B$5", "=D2*$B$5")).not.toContain("changes");
  expect(rows("=B2*B5", "=C2*B5", "=D2*B5")).not.toContain("changes");
  expect(rows("=B2*B5", "=C2*B5", "=D2*C5")).toContain("changes");
});

test("a unit over a column is not its period", () => {
  const lines = logic([
    [null, "USD m", "$000"],
    ["Sales", 10, 20],
    ["Tax", "=C2*0.2"],
  ]);
  expect(lines.filter((line) => /\["?(USD|\$)/.test(line))).toEqual([]);
  expect(lines.at(-1)).toContain("Tax = Sales * 0.2");
});

test("a label that is a link is read as a label", () => {
  expect(
    logic([
      ["Sales", 10],
      ["=A1", "=B1*2"],
    ]).at(-1),
  ).toBe("B2 Sales = Sales * 2 | =B1*2→20");
});
