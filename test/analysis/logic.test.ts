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
  ).toBe("B2 Sales = Sales@B1 * 2 | =B1*2→20");
});

test("names the next record by its place, and tells namesakes apart by address", () => {
  const records = Array.from({ length: 20 }, (_, at) => [
    `Day ${at}`,
    50 + at,
    `=B${at + 2}/B${at + 3}`,
    at,
    `=C${at + 2}-D${at + 2}`,
  ]);
  const text = logic([["Date", "Close", "Return", "Return", "Gap"], ...records]).join("\n");
  expect(text).toContain("C2:C21 Return = Close / Close[next row] |");
  expect(text).toContain("E2:E21 Gap = Return@C2 - Return@D2 |");
});

test("keeps a text that is an input, or that repeats a label, and marks a break in a run", () => {
  const text = logic([
    ["Case", null, "Base", '=MATCH(C1,{"Base","Low"},0)'],
    ["Growth", 0.02, null, "Growth"],
    ["Sales", "=B2*2", "=C2*2", 7, "=E2*2", "=F2*2"],
  ]).join("\n");
  expect(text).toContain('A1 "Case" C1 "Base"');
  expect(text).toContain('D2 "Growth"');
  expect(text).toMatch(/D3 Sales: typed 7.* \[breaks run\]/);
});

test("gives a short table whole, and of a long one its ends and what is typed over its formulas", () => {
  const table = (rows) =>
    Array.from({ length: rows }, (_, at) => [at + 0.5, 1000 + at, at === 200 ? 7 : `=B${at + 2}*2`]);
  expect(logic([["Key", "Units", "Twice"], ...table(26)]).join("\n")).toContain("A15:B15 13.5 1013;");
  const long = logic([["Key", "Units", "Twice"], ...table(400)]).join("\n");
  expect(long).toMatch(/Only a sample.*A2:B2 0.5 1000;.*C202 7 \[breaks run\]; A401:B401 399.5 1399/s);
  expect(long).not.toContain("13.5");
});

test("lists the unused rows of a source statement once, and knows a chart for a use", () => {
  const rows = ["Sales", "Costs", "Rent", "Fees", "Tax", "Wages"].map((label) => [label, 5.5, 6.5]);
  const snapshot = recalculate(snapshotOf({ S: { A1: [...rows, ["Twice", "=B3*2"]] } }));
  const chart = { kind: "chart", name: "Trend", type: "line", series: [{ values: "=S!$B$1:$C$1" }] };
  const text = describeLogic({ ...snapshot, sheets: [{ ...snapshot.sheets[0], objects: [chart] }] }).join("\n");
  expect(text).toMatch(/Chart "Trend".*B\$1:\$C\$1.*B1:C1 Sales: typed 5.5 6.5 \[feeds a chart\]\n/s);
  expect(text).toContain("No formula refers to B2:C2, B4:C6");
  expect(text).not.toContain("[no formula refers to it]");
});
