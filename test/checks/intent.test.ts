import { expect, test } from "vitest";
import { objectionsTo } from "../support/requests.ts";

const against = async (sheets, prompt, steps, summary?) =>
  JSON.stringify(await objectionsTo({ sheets, prompt, steps, summary }));
const lines = (names, line) =>
  names
    .split(" ")
    .map((name, at) => `${name}|${line(at + 2, at)}`)
    .join("; ");
const FEES = `Course|Hours|Fee; ${lines("Yoga Judo Chess Piano Drama", (row) => `${row + 3}|=B${row}*$B$8`)}; ; Rate|13`;

test.each([
  ["Fix Chess at 75 for the year.", "75", true],
  ["Turn the fee into plain values.", "91", true],
  ["Get Chess down to 75.", "75", false],
  ["Fix Piano at 75.", "75", false],
  ["Fix Chess at 57.", "75", false],
  ["Don't hardcode the fee.", "91", false],
])("a formula typed over after %j", async (prompt, typed, passes) => {
  expect((await against(FEES, prompt, [["C4", typed]], "It is a fixed value now.")) === "[]").toBe(passes);
});

test("a label that rows share stands for their total", async () => {
  const sheet = "Area|Cost; North|410; North|275; South|330; South|190";
  const steps = [["A7", "Sum North|=SUM(B2:B3); Sum South|=SUM(B4:B5)"]];
  expect(await against(sheet, "Add up.", steps, "North is 685 and South is 520.")).toBe("[]");
  expect(await against(sheet, "Add up.", steps, "North is 520 and South is 685.")).toContain("The summary says");
});

test("the figures of a list whose keys are looked up need not be read", async () => {
  const sheets = { S: "Id|Due; PO-11|40; PO-12|55; PO-13|70", Paid: "Id|Sum; PO-13|70; PO-11|40" };
  expect(
    await against(sheets, "Mark them.", [
      ["C1", "Seen"],
      ["C2:C4", "=COUNTIF(Paid!$A$2:$A$3,A2)"],
    ]),
  ).toBe("[]");
});

test("a column may go back to the sign of an earlier run", async () => {
  const sheet = `Line|Plan|Real; ${lines("Fees Gifts Dues Rent Pay Heat Post Grants", (row) => `${row * 70}|${row * row * 9}`)}`;
  const steps = [
    ["D1", "Gain"],
    ["D2:D4", "=C2-B2"],
    ["D5:D8", "=B5-C5"],
    ["D9", "=C9-B9"],
  ];
  expect(await against(sheet, "Show the gain.", steps)).toBe("[]");
});

test("a fraction is not taken to belong among counts", async () => {
  const sheet = "Part|Count|Price; Bolt|30|1.5; Hinge|12|6; Lock|8|19";
  expect(await against(sheet, "Add 3 doors at 24.50.", [["A5", "Doors|3|24.5"]])).toBe("[]");
});

test("a check against a long list is tried on its total too", async () => {
  const sheet = `Kind|Sum; ${lines("a b a b a b a b a b a b a b", (row) => row * 17)}`;
  const totals = 'a|=SUMIF(A2:A15,"a",B2:B15); b|=SUMIF(A2:A15,"b",B2:B15); Total|=SUM(E1:E2); Check|=E3-SUM(B2:B15)';
  expect(await against(sheet, "Split it.", [["D1", totals]])).toBe("[]");
});

const STOCK = "Bin|Count; Red|14; Blue|31; Green|22; Grey|9";
// Under "Total" the audit's own rule would find the new column left out, and hide whether the rule for changes does.
const SHOPS = `Shop|May|Jun|Jul|Summer; ${lines("East West Pier", (row) => `${row * 11}|${row * 12}|${row * 13}|=B${row}+C${row}+D${row}`)}`;
const pie = (last) => [
  "set_chart",
  { name: "Bins", type: "pie", series: [`S!B2:B${last}`], categories: `S!A2:A${last}`, at: "S!E2:K16" },
];
const levy = (formula) => [
  ["E1", "Levy|0.04"],
  ["F1", { number_format: "0%" }],
  ["C1", "Due"],
  ["C2:C5", formula],
];
const total = ["A6", "Total|=SUM(B2:B5)"];
const august = [
  ["edit_structure", { action: "insert_columns", range: "S!E:E" }],
  ["E1", "Aug; 27; 41; 55"],
];
const costs = (roof) => [["A1", `Dach|${roof}; Farbe|64.9; Summe|=SUM(B1:B2)`]];

test.each([
  ["as one more item", STOCK, "Add a total and a pie.", [total, pie(6)], [total, pie(5)]],
  ["by 100 again", STOCK, "Add a 4% levy.", levy("=B2*$F$1/100"), levy("=B2*$F$1")],
  ["leaves out the new entry", SHOPS, "Add August.", august, [...august, ["F2:F4", "=SUM(B2:E2)"]]],
  ["a thousand times", "", "Dach 2.380 €, Farbe 64,90 €.", costs(2.38), costs(2380)],
  [
    "stored as text",
    "Bin|Count; Red|940; Blue|1,031; Green|1220; Grey|870",
    "Total it.",
    [total],
    [["B3", "1031"], total],
  ],
])("only the wrong build is told %j", async (message, sheet, prompt, wrong, right) => {
  expect(await against(sheet, prompt, wrong)).toContain(message);
  expect(await against(sheet, prompt, right)).toBe("[]");
});

test("a number in a conversion is no plug, and one tacked on to a calculation is", async () => {
  const filledWith = (formula) =>
    against(STOCK, "Convert.", [
      ["C1", "Other"],
      ["C2:C5", formula],
    ]);
  expect(await filledWith("=B2*9/5+32")).toBe("[]");
  expect(await filledWith("=B2*B2+32")).toContain("32 is typed into");
});

test.each([
  ["Jan-Jun total", true],
  ["January to June", true],
  ["Jan-Jul total", false],
  ["Total", false],
])("a sum of six months beside July, under %j", async (heading, passes) => {
  const sheet = "Shop|Jan|Feb|Mar|Apr|May|Jun|Jul; East|11|12|14|17|13|18|19; West|21|26|24|27|23|28|22";
  const objections = await against(sheet, "Add them up.", [
    ["I1", heading],
    ["I2:I3", "=SUM(B2:G2)"],
  ]);
  expect(objections === "[]", objections).toBe(passes);
});

test("a key with a stray space is one objection to a new breakdown", async () => {
  const sheets = "Area|Cost; North|410; South|275; North |330; West|190; South|65";
  const steps = [
    ["D1", "North; South; West"],
    ["E1:E3", "=SUMIF($A$2:$A$6,D1,$B$2:$B$6)"],
  ];
  expect(await objectionsTo({ sheets, steps })).toEqual([expect.stringContaining("has a stray space")]);
});
