import { expect, test } from "vitest";
import { findingsIn } from "../support/audits.ts";
import { calculated } from "../support/calculated.ts";
import { built, examinedBuild, examinedEdits } from "../support/examinations.ts";
import { filled } from "../support/inherited-model.ts";
import { setCells } from "../support/workbooks.ts";

// Each case is one fact under two wordings. The excusing one lowers it to a note, which offers no fix.

const audited = (rule, sheets) => findingsIn(calculated(sheets), rule);
const verified = (rule, S) =>
  examinedBuild({ S })
    .findings.filter((finding) => finding.rule === rule)
    .map(({ severity, cells }) => `${severity} ${cells}`);
const rows = (...lines) => ({ A1: lines });

test.each([
  ["Rent", "warning period-offset S!D2:F2 → =Costs!C2"],
  ["Prior year rent", "note period-offset S!D2:F2"],
])("a row called %s that reads the year before", (label, finding) => {
  const Costs = { B1: ["FY25", "FY26", "FY27", "FY28"], A2: ["Rent", 41, 43, 46, 48] };
  const S = { D1: [2026, 2027, 2028], A2: label, ...filled("D2:F2", "=Costs!B2") };
  expect(audited("period-offset", { Costs, S })).toEqual([finding]);
});

const costs = (item, total) => rows(["Rent", 412], ["Power", 133], [item, 97], [total, "=SUM(B1:B2)"]);

test.each([
  ["Travel", "Total", "warning short-range S!B4 → =SUM(B1:B3)"],
  ["of which travel", "Total", "note short-range S!B4"],
  ["Headcount", "Total", "note short-range S!B4"],
  ["Total travel", "Total", "note short-range S!B4"],
  ["Travel", "Total excluding travel", "note short-range S!B4"],
])("%s, left out of %s", (item, total, finding) => {
  expect(audited("short-range", { S: costs(item, total) })).toEqual([finding]);
});

test.each([
  ["Power", "warning S!B4"],
  ["Budget power", "note S!B4"],
])("%s, skipped in the middle of a new total", (item, finding) => {
  const S = rows(["Rent", 412], [item, 133], ["Wages", 905], ["Total", "=B1+B3"]);
  expect(verified("short-range", S)).toEqual([finding]);
});

test("an old note does not excuse a total that a change cuts short", () => {
  const S = rows(["Rent", 412], ["Power", 133], ["Wages", 905], ["of which overtime", 97], ["Total", "=SUM(B1:B3)"]);
  const { objections } = examinedEdits(built({ S }), [setCells("S!B5", [["=SUM(B2:B3)"]])]);
  expect(objections).toContainEqual(expect.objectContaining({ rule: "short-range", cells: ["S!B5"] }));
});

test.each([
  ["FY24", "warning typed-number S!B4 → =B2*B3"],
  ["FY24A", "note typed-number S!B4"],
])("a typed result before its formulas, under %s", (year, finding) => {
  const S = rows(["", year, "FY25", "FY26"], ["Units", 541, 610, 655], ["Price", 21, 22, 24], ["Sales", 11361]);
  expect(audited("typed-number", { S: { ...S, ...filled("C4:D4", "=C2*C3") } })).toEqual([finding]);
});

test.each([
  [["FY23", "FY24"], "warning pasted-total S!B4:C4 → =SUM(B2:B3)"],
  [["FY23A", "FY24A"], "note pasted-total S!B4:C4"],
])("a typed total under %s", (years, finding) => {
  const S = rows(["", ...years], ["Rent", 412, 437], ["Power", 133, 158], ["Total", 545, 595]);
  expect(audited("pasted-total", { S })).toEqual([finding]);
});

test.each([
  [["FY23", "FY24"], "warning S!B4:C4"],
  [["FY23A", "FY24A"], "note S!B4:C4"],
])("a typed product under %s", (years, finding) => {
  const S = rows(["", ...years], ["Units", 541, 613], ["Price", 21, 23], ["Revenue", 11361, 14099]);
  expect(verified("pasted-value", { ...S, A5: ["Tax", "=B4/5", "=C4/5"] })).toEqual([finding]);
});
