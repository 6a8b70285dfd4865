import { expect, test } from "vitest";
import { graphOf } from "../../src/analysis/graph/graph.ts";
import { headingsAbove } from "../../src/analysis/reading/area.ts";
import { keyOutputsAmong } from "../../src/analysis/structure/key-outputs.ts";
import { labelOf } from "../../src/analysis/structure/labels.ts";
import { shownMove } from "../../src/analysis/structure/shown-move.ts";
import { cornerOf, parseArea } from "../../src/formula/address.ts";
import { titlesOf } from "../../src/render/titles.ts";
import { withCells } from "../../src/workbook/cells.ts";
import { withSheet } from "../../src/workbook/snapshot.ts";
import { snapshotOf } from "../support/workbooks.ts";

const at = (cell) => cornerOf(parseArea(cell, "S"));
const labels = (rows, ...cells) => cells.map((cell) => labelOf(snapshotOf({ S: { A1: rows } }), at(cell)));

test("the labels and units of the rows above are not headings", () => {
  const rows = [
    [null, null, null, 2025, 2026],
    ["Sales", "USD", null, 10, 11],
    ["Costs", "USD", null, 4, 5],
  ];
  const [sheet] = snapshotOf({ S: { A1: rows } }).sheets;
  expect(headingsAbove(sheet, parseArea("S!A3:E3"), false)).toEqual(["Headings above: D 2025 E 2026"]);
});

test("a section is not headed by the one before it", () => {
  const snapshot = snapshotOf({
    S: {
      A1: [
        ["Report date", 2025, 2026],
        [],
        ["Income statement"],
        ["Sales", 10, 11],
        [],
        ["Balance sheet"],
        ["Cash", 4, 5],
        [],
        ["Cash flow"],
        ["Report date", 2024, 2025],
        ["Capex", 3, 2],
      ],
    },
  });
  const above = (range) => headingsAbove(snapshot.sheets[0], parseArea(range), false);
  expect(above("S!A6:C7")).toEqual(["Headings above: B 2025 C 2026"]);
  expect(titlesOf(snapshot, parseArea("S!A6:C7")).rows).toEqual([0]);
  expect(above("S!A9:C11")).toEqual([]);
});

test("a key output is the figure that its label names, not a remark beside it or an unseen copy", () => {
  const result = (formula, value, style) => ({ formula, value, style });
  const snapshot = snapshotOf({
    S: {
      A1: [
        [
          "Value per share",
          result("=B2*2", 15, { numberFormat: "0.00" }),
          result("=B2/B1", 2, { numberFormat: '0.0"x"' }),
        ],
        ["Price", 30],
        ["IRR", result("=B1", 15, { fontColor: "#FFFFFF" })],
      ],
    },
  });
  expect(keyOutputsAmong(snapshot, graphOf(snapshot), ["B1", "C1", "B3"].map(at), 5)).toEqual([
    { cell: at("B1"), label: "Value per share" },
  ]);
});

test("of stacked tables, a row takes the timeline that its figures fit", () => {
  const rows = [
    [null, 2020, 2021, 2022, 2023, 2024, 2025, 2026],
    ["Sales", 10, 12, 14, 16, 18, 20, 22],
    [],
    ["Year", 2030, 2035, 2040, 2045],
    ["Loan", 7, 9, 5, 4, 25],
    [],
    ["Costs", 5, 6, 7, 8, 9, 10, 11],
  ];
  expect(labels(rows, "C4", "C5", "F5", "C7")).toEqual(["Year", "Loan, 2035", "Loan", "Costs, 2021"]);
});

test("years with spacer columns between them are a timeline", () => {
  const rows = [
    [null, null, 2025, null, 2026],
    ["Sales", null, 10, null, 12],
  ];
  expect(labels(rows, "E2")).toEqual(["Sales, 2026"]);
});

test.each([
  ["0%", 0.1895, 0.1821, ["19.0%", "18.2%"]],
  ["0%", 0.19, 0.12, ["19%", "12%"]],
  ['0.0"x"', 2.381, 2.377, ["2.381x", "2.377x"]],
  ["#,##0;(#,##0)", -1546.12, -1548.31, ["(1,546.1)", "(1,548.3)"]],
  ["#,##0", 12, 13, ["12", "13"]],
])("a move under %s has the digits to be read", (numberFormat, from, to, shown) => {
  const snapshot = snapshotOf({ S: { A1: [[from]] } });
  const cell = { value: from, style: { numberFormat } };
  const styled = withSheet(snapshot, withCells(snapshot.sheets[0], [{ row: 0, column: 0, cell }]));
  expect(shownMove(styled, at("A1"), from, to)).toEqual(shown);
});
