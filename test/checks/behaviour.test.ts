import { describe, expect, test } from "vitest";
import { Calculator } from "../../src/calc/calculator.ts";
import { examine } from "../../src/checks/examine.ts";
import { parseArea } from "../../src/formula/address.ts";
import { built, editsOf, examinedBuild, examinedEdits } from "../support/examinations.ts";
import { sampleWorkbook } from "../support/sample.ts";
import { runRecordedBuild } from "../support/verified-builds.ts";
import { inNonsense, workInNonsense } from "../support/wrong-builds/nonsense.ts";

const rows = (text) =>
  text
    .split("; ")
    .map((row) => row.split("|").map((cell) => (cell === "" ? null : Number.isNaN(+cell) ? cell : +cell)));

/** The rules that object to entries made in a sheet, with no word that the lexicon knows. */
function objectors(sheet, entries) {
  const before = built({ S: { A1: rows(sheet) } });
  const edits = editsOf({ S: entries });
  const written = edits.map(({ area }) => area);
  const work = { before, after: new Calculator(before).apply(edits), inverse: [], written, sections: written };
  const { findings, unverifiable } = examine(workInNonsense(work));
  expect(unverifiable).toBeUndefined();
  return findings.filter(({ inherited, severity }) => !inherited && severity !== "note").map(({ rule }) => rule);
}

const SALES = "Town|Sold; Ayr|31; Bath|47; Ayr|52; Cork|18; Bath|66";
const PARTS = "Part|Stock|Price; Cog|7|31; Axle|19|47; Pin|4|52; Bolt|12|18";
const LOAN = "Lent|9000; Rate|0.07; Term|60";
const byTown = (towns, list = "$A$2:$A$6", amounts = "$B$2:$B$6") => ({
  D1: towns.map((town) => [town]),
  [`E1:E${towns.length}`]: `=SUMIF(${list},D1,${amounts})`,
  [`E${towns.length + 1}`]: `=SUM(E1:E${towns.length})`,
});
const TOWNS = ["Ayr", "Bath", "Cork"];
const priced = (formula, key = "Bolt") => ({ E1: [["Wanted", "Price"], ["Cog"], [key]], "F2:F3": formula });

describe.each([
  ["flipped-check", "a limit that turns", 'Debt|80; Cap|90; Test|=IF(B1<=B2,"Fine","Over")', { B1: 95 }, { B1: 85 }],
  ["flipped-check", "a gap that opens", "In|40; Out|40; Gap|=B1-B2", { B1: 45 }, { B1: [[45], [45]] }],
  [
    "flipped-check",
    "totals that part",
    "Line|Dr|Cr; a|70|15; b|53|108; All|=SUM(B2:B3)|=SUM(C2:C3)",
    { B2: 75 },
    { B2: [75, 20] },
  ],
  ["lost-formula", "a formula typed over", "Units|12; Price|7; Sales|=B1*B2", { B3: 90 }, { B1: 13 }],
  ["partial-breakdown", "a town left out", SALES, byTown(["Ayr", "Bath"]), byTown(TOWNS)],
  ["misaligned-range", "ranges out of step", SALES, byTown(TOWNS, "$A$2:$A$6", "$B$3:$B$7"), byTown(TOWNS)],
  ["misaligned-range", "a list cut short", SALES, byTown(TOWNS, "$A$3:$A$6", "$B$3:$B$6"), byTown(TOWNS)],
  ["misaligned-range", "a sliding whole", SALES, { "C2:C6": "=B2/SUM(B2:B6)" }, { "C2:C6": "=B2/SUM(B$2:B$6)" }],
  [
    "missed-lookup",
    "a key past the range",
    PARTS,
    priced("=IFERROR(VLOOKUP(E2,$A$2:$C$4,3,0),0)"),
    priced("=IFERROR(VLOOKUP(E2,$A$2:$C$5,3,0),0)"),
  ],
  [
    "wrong-source",
    "the wrong column",
    PARTS,
    priced("=VLOOKUP(E2,$A$2:$C$5,2,0)"),
    priced("=VLOOKUP(E2,$A$2:$C$5,3,0)"),
  ],
  [
    "wrong-source",
    "a case taken twice",
    "Case|2; Price|5|6|8",
    { B4: "=CHOOSE(B1,B2,C2,C2)" },
    { B4: "=CHOOSE(B1,B2,C2,D2)" },
  ],
  [
    "unsound-total",
    "a heading added",
    "Line|2031|2032; a|5|6; b|7|9",
    { "B4:C4": "=SUM(B1:B3)" },
    { "B4:C4": "=SUM(B2:B3)" },
  ],
  [
    "unsound-total",
    "a total averaged",
    `${SALES}; All|=SUM(B2:B6)`,
    { D1: "=AVERAGE(B2:B7)" },
    { D1: "=AVERAGE(B2:B6)" },
  ],
  [
    "unsound-total",
    "ratios added",
    "Shop|Sold|Won|Part; a|50|7|=C2/B2; b|80|9|=C3/B3",
    { "B4:D4": "=SUM(B2:B3)" },
    { "B4:C4": "=SUM(B2:B3)", D4: "=C4/B4" },
  ],
  ["unsound-total", "negatives subtracted", "In|90|95; Out|-40|-42", { "B3:C3": "=B1-B2" }, { "B3:C3": "=B1+B2" }],
  ["misapplied-rate", "a yearly rate a month", LOAN, { B5: "=PMT(B2,B3,-B1)" }, { B5: "=PMT(B2/12,B3,-B1)" }],
  [
    "misapplied-rate",
    "the outlay discounted",
    "Rate|0.1; When|0|1|2; Flow|-90|50|70",
    { B5: "=NPV(B1,B3:D3)" },
    { B5: "=B3+NPV(B1,C3:D3)" },
  ],
  ["slipped-arithmetic", "lost brackets", "Sold|40|46", { C2: "=C1-B1/B1" }, { C2: "=(C1-B1)/B1" }],
  ["slipped-arithmetic", "shares past the whole", "a|0.5; b|0.3; c|0.2", { B1: 0.6 }, { B1: [[0.6], [0.2]] }],
  [
    "ignored-line",
    "a record past a range",
    "Town|Sold||=MAX(B2:B4); a|3; b|8; c|5",
    { A5: ["d", 9] },
    { A5: ["d", 9], D1: "=MAX(B2:B5)" },
  ],
  [
    "ignored-line",
    "a record with no formula",
    "Part|n|Each|Cost; a|2|5|=B2*C2; b|3|7|=B3*C3",
    { A4: ["c", 4, 9] },
    { A4: ["c", 4, 9, "=B4*C4"] },
  ],
  ["repeated-period", "a year twice", "Line|2031|2032|2033; a|5|6|8", { E1: [[2033], [9]] }, { E1: [[2034], [9]] }],
  [
    "damaged-records",
    "one column sorted",
    PARTS,
    { A2: [["Axle"], ["Bolt"], ["Cog"], ["Pin"]] },
    { A2: rows("Axle|19|47; Bolt|12|18; Cog|7|31; Pin|4|52") },
  ],
  ["damaged-records", "a record twice", PARTS, { A6: ["Bolt", 12, 18] }, { A6: ["Nut", 12, 18] }],
  ["damaged-records", "a record written over", PARTS, { A5: ["Nut", 3, 9] }, { A6: ["Nut", 3, 9] }],
  ["odd-entry", "a slipped decimal point", "Rate|0.2; Base|70; Due|=B1*B2", { B1: 22 }, { B1: 0.22 }],
  ["embedded-constant", "a rate typed again", "Rise|0.07; Base|70", { B4: "=B2*1.07" }, { B4: "=B2*(1+B1)" }],
  [
    "vacuous-check",
    "a figure against itself",
    "a|31; b|47; All|=B1+B2; Theirs|78",
    { B6: [["=B3"], ["=B3-B6"]] },
    { B6: [["=B4"], ["=B3-B6"]] },
  ],
])("%s, in no known language: %s", (rule, _, sheet, wrong, right) => {
  test("is found", () => expect(objectors(sheet, wrong)).toContain(rule));
  test("has a sound twin that is left", () => expect(objectors(sheet, right)).toEqual([]));
});

test("nonsense keeps keys matching, and no word", () => {
  const [{ rows: cells }] = inNonsense(built({ S: { A1: ["Total", '=IF(A1="Total",1,0)'] } })).sheets;
  const [{ value }, { formula }] = cells.get(0).values();
  expect([/[a-z]/i.test(value), formula]).toEqual([false, `=IF(A1="${value}",1,0)`]);
});

test("typing over the sample's formulas names them, and the checks that fail", () => {
  const { objections } = examinedEdits(sampleWorkbook(), editsOf({ Income: { D7: [1, 2, 3, 4, 5] } }));
  expect(objections).toContainEqual(expect.objectContaining({ rule: "lost-formula", cells: ["Income!D7:H7"] }));
  const turned = objections.filter(({ rule }) => rule === "flipped-check");
  expect(turned.flatMap(({ cells }) => cells)).toEqual(["Checks!D7:H7", "Checks!C12"]);
});

test("an inserted and copied period is ignored by the next, and appears twice", async () => {
  const sheets = { S: rows("Year|2030|=B1+1|=C1+1|=D1+1|=E1+1; Sales|50|=B2*2|=C2*2|=D2*2|=E2*2") };
  const calls = [
    ["edit_structure", { action: "insert_columns", range: "S!F:F" }],
    ["write_range", { range: "S!F1", cells: [["=E1+1"], ["=E2*2"]] }],
  ];
  const seen = [];
  await runRecordedBuild({ sheets, prompt: "Add a year.", calls, summary: "Done." }, (work) => {
    seen.push(...examine(work).findings.filter(({ severity }) => severity !== "note"));
    return work;
  });
  expect(seen).toContainEqual(expect.objectContaining({ rule: "ignored-line", cells: ["S!G2"] }));
  expect(seen.map(({ message }) => message).join()).toContain("appears twice");
});

test("a result that could not be calculated is unverifiable only if the change reaches it", () => {
  const plain = built({ S: { A1: [10, "=A1*2", 5] } });
  const [sheet] = plain.sheets;
  const marked = new Map(sheet.rows.get(0)).set(1, { formula: "=MACRO(A1)", value: 20, uncalculated: "a macro" });
  const after = { ...plain, sheets: [{ ...sheet, rows: new Map([[0, marked]]) }] };
  const writing = (address) =>
    examine({ before: after, after, inverse: [], written: [parseArea(address)], sections: [parseArea("S!A1:C1")] });
  expect(writing("S!A1").unverifiable).toContain("S!B1");
  expect(writing("S!C1").unverifiable).toBeUndefined();
});

test("a written number that shows as #### is an error", () => {
  const plain = built({ S: { A1: 1 } });
  const cell = { value: 123456789012, style: { numberFormat: "#,##0.00" } };
  const after = { ...plain, sheets: [{ ...plain.sheets[0], rows: new Map([[0, new Map([[0, cell]])]]) }] };
  const { findings } = examine({ before: plain, after, inverse: [], written: [parseArea("S!A1")], sections: [] });
  expect(findings).toMatchObject([{ rule: "too-wide", severity: "error" }]);
});

test.each([
  ["a key with no rows", `${SALES}; ; Total Derry|=SUMIFS(B2:B6,A2:A6,"Derry")`, "unresponsive-output"],
  ["a total as reported", "Sales|9137; Costs|4211; Net income as reported|4926", "pasted-"],
  [
    "a count of flags that an opening balance trips",
    "Cash|70|=B1+5; Equity|70|=B2+5; Flag|=(B1<>B2)*1|=(C1<>C2)*1; Master check|=SUM(B3:C3)=0",
    "fragile-check",
  ],
])("%s is not suspected", (_, sheet, rule) => {
  const { findings } = examinedBuild({ S: { A1: rows(sheet) } });
  expect(findings.filter((finding) => finding.rule.startsWith(rule))).toEqual([]);
});
