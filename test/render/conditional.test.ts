import { expect, test } from "vitest";
import { looksOf } from "../../src/render/conditional/looks.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const RED = { fill: "#FF0000" };

/** The looks of a column of values from A1 down, with B1 holding 10 under the name Limit. */
function column(values, ...rules) {
  const names = [
    { name: "Limit", formula: "=S!$B$1" },
    { name: "Loop", formula: "=Loop" },
  ];
  const snapshot = snapshotOf({ S: { A1: values.map((value) => [value]), B1: 10 } }, { names });
  const conditionalFormats = rules.map((rule) => ({ rects: [area("S!A1:A9")], formulas: [], style: RED, ...rule }));
  const looks = looksOf(snapshot, { ...snapshot.sheets[0], conditionalFormats });
  const cells = values.map((_, row) => looks.at({ row, column: 0 }));
  return { cells, fills: cells.map(({ style }) => style?.fill), omitted: (address) => looks.omittedIn(area(address)) };
}

const VALUES = [-5, 0, 10, 20, "ok", null, { error: "#N/A" }];
const marked = (rule) => VALUES.filter((_, row) => column(VALUES, rule).fills[row]);

test.each([
  ["lessThan", ["=0"], [-5]],
  ["greaterThan", ["=$B$1"], [20, "ok"]],
  ["equal", ['="OK"'], ["ok"]],
  ["equal", ["=0"], [0, null]],
  ["notEqual", ["=0"], [-5, 10, 20, "ok"]],
  ["between", ["=Limit", "=-5"], [-5, 0, 10, null]],
  ["notBetween", ["=0", "=10"], [-5, 20, "ok"]],
])("a value %s %j marks %j", (operator, formulas, expected) => {
  expect(marked({ type: "cellValue", operator, formulas })).toEqual(expected);
});

test.each([
  ["=A1", [-5, 10, 20]],
  ["=ABS(A1-$B$1)>1%", [-5, 0, 20, null]],
  ['=AND(A1<>"",NOT(A1>=Limit))', [-5, 0]],
  ["=A2=20", [10]],
])("the formula %s marks %j", (formula, expected) => {
  expect(marked({ type: "formula", formulas: [formula] })).toEqual(expected);
});

test("a rule on contained text ignores case, and knows wildcards", () => {
  const contains = (text) => ({
    type: "other",
    label: "containsText",
    formulas: [`=NOT(ISERROR(SEARCH("${text}",A1)))`],
  });
  const hits = (text) => column(["Check (FAILED)", "ok", false], contains(text)).fills.map(Boolean);
  expect([hits("(fail"), hits("f*?e")]).toEqual([
    [true, false, false],
    [true, false, true],
  ]);
});

test("the earlier rule wins, and can stop the later ones", () => {
  const first = { type: "formula", formulas: ["=A1>1"] };
  const second = { type: "formula", formulas: ["=TRUE"], style: { fill: "#00FF00", bold: true } };
  const own = { value: 2, style: { italic: true, fill: "#000000" } };
  expect(column([own], first, second).cells[0].style).toEqual({ ...RED, bold: true, italic: true });
  expect(column([2, 0], { ...first, stopIfTrue: true }, second).cells.map(({ style }) => style)).toEqual([
    RED,
    second.style,
  ]);
});

test("a colour scale runs through the median, and skips text", () => {
  const { fills } = column([0, 1, 2, 6, 10, "x"], { type: "colorScale", colors: ["#FF0000", "#FFFFFF", "#0000FF"] });
  expect(fills).toEqual(["#FF0000", "#FF8080", "#FFFFFF", "#8080FF", "#0000FF", undefined]);
});

test("copies of a rule that is not drawn are named once", () => {
  const rule = (at) => ({ type: "other", label: "icon set", formulas: [], rects: [area(at)] });
  const snapshot = snapshotOf({ S: { A1: 1 } });
  const sheet = { ...snapshot.sheets[0], conditionalFormats: ["S!A1", "S!A2"].map(rule) };
  expect(looksOf(snapshot, sheet).omittedIn(area("S!A1:B9"))).toEqual([
    "The conditional format on A1, A2 (icon set) is not drawn.",
  ]);
});

test("data bars grow both ways from zero", () => {
  const { cells } = column([-10, 10, 30], { type: "dataBar", colors: ["#638EC6"] });
  expect(cells.map(({ bar }) => [bar.from, bar.to])).toEqual([
    [0, 0.25],
    [0.25, 0.5],
    [0.25, 1],
  ]);
});

test.each([
  [{ type: "formula", formulas: ["=A1=MAX(A:A)"] }, "(=A1=MAX(A:A)) is not drawn"],
  [{ type: "formula", formulas: ["=Loop"] }, "(=Loop) is not drawn"],
  [{ type: "other", label: "icon set", partial: true }, "(icon set) is not drawn"],
])("%j changes nothing, and is named where it applies", (rule, words) => {
  const { fills, omitted } = column([1], rule);
  expect([fills, omitted("S!A1:C3"), omitted("S!C1:C3")]).toEqual([
    [undefined],
    [`The conditional format on A1:A9 ${words}.`],
    [],
  ]);
});
