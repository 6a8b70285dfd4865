import { describe, expect, test } from "vitest";
import { objectionsTo } from "../support/requests.ts";
import { workInNonsense } from "../support/wrong-builds/nonsense.ts";

const STOCK = "Item|Qty|Price; Desk|4|210; Chair|12|85; Lamp|7|32; Shelf|3|140; Mat|9|18";
const ORDER =
  "Item|Qty|Price|Amount; Desk|4|210|=B2*C2; Chair|12|85|=B3*C3; Lamp|7|32|=B4*C4; Shelf|3|140|=B5*C5; Total|||=SUM(D2:D5)";
const LOG = "Rep|Region|Units|Revenue; Ann|North|4|410; Bob|South|7|690; Cy|North|3|335; Di|East|9|880; Ed|South|5|520";
const BILLS =
  "Invoice|Client|Amount; I-1|Ayr|410; I-2|Bath|690; I-2|Bath|690; I-3|Cork|335; I-4|Ayr|880; I-4|Ayr|880; I-5|Ely|520";
const MONTHS = "Month|Jan|Feb|Mar|Apr; Sales|410|455|470|520; Costs|300|310|335|350";
const AXES = "Revenue; |10|12|14; 80; 100; 120";
const SO_FAR = "Month|In|Out|Net; Jan|50|30|=B2-C2; Feb|55|32|=B3-C3; Mar|61|35|=B4-C4; Apr|||=B5-C5";
const PLAN = "Price|24; Units|1500; Fee|300; Sales|=B1*B2; Profit|=B4-B3";
const lines = (action, row) => ["edit_structure", { action, range: `S!${row}:${row}` }];
const deleted = (...rows) => rows.map((row) => lines("delete_rows", row));
const sorted = (range, more = {}) => [["edit_cells", { action: "sort", range, by: ["A"], ...more }]];
const highlighted = (range) => [["set_rule", { range, type: "highlight", formula: "=D2>500", colors: ["#FFCC00"] }]];
const byRegion = (column) => [
  ["G1", "Region|Revenue; North; South; East"],
  ["H2:H4", `=SUMIF($B$2:$B$6,G2,$${column}$2:$${column}$6)`],
];
const months = (formula) => [
  ["B2", "=B1"],
  ["C2:H2", formula],
  ["B2:H2", { number_format: "mmm yy" }],
];
const shared = (last) => [
  ["A1", `Pot|12000; Rent|0.4; Ads|0.25; Staff|${last}; All||=SUM(C2:C4)`],
  ["C2:C4", "=$B$1*B2"],
];

describe.each([
  ["a fill over its total", ORDER, [["D2:D6", "=C2*B2"]], [["D2:D5", "=C2*B2"]], "was a total"],
  ["a sorted header", STOCK, sorted("S!A1:C6", { header: false }), sorted("S!A1:C6"), "header was sorted"],
  ["a sorted total", ORDER.replace("Total", "All"), sorted("S!A1:D6"), sorted("S!A1:D5"), "total was sorted"],
  ["a record lost among repeats", BILLS, deleted(8, 7, 4), deleted(7, 4), "gone too"],
  ["a repeat left in", BILLS, deleted(4), deleted(7, 4), "still in it twice"],
  [
    "a figure miscopied",
    STOCK,
    [["F1", "Item|Price; Chair|85; Desk|120; Lamp|32; Mat|18; Shelf|140"]],
    [["F1", "Item|Price; Chair|85; Desk|210; Lamp|32; Mat|18; Shelf|140"]],
    "which it copies",
  ],
  [
    "a transposed table under the wrong names",
    MONTHS,
    [["A6", "Month|Costs|Sales; Jan|410|300; Feb|455|310; Mar|470|335; Apr|520|350"]],
    [["A6", "Month|Sales|Costs; Jan|410|300; Feb|455|310; Mar|470|335; Apr|520|350"]],
    "which it copies",
  ],
  [
    "a column written over",
    LOG,
    [["B1", "Each; =D2/C2; =D3/C3; =D4/C4; =D5/C5; =D6/C6"]],
    [["E1", "Each; =D2/C2; =D3/C3; =D4/C4; =D5/C5; =D6/C6"]],
    "now gone",
  ],
  ["an axis held still", AXES, [["B3:D5", "=$A$3*B$2"]], [["B3:D5", "=$A3*B$2"]], "rest of that axis"],
  ["an axis let go", AXES, [["B3:D5", "=A3*B2"]], [["B3:D5", "=$A3*B$2"]], "read one another"],
  ["a heading counted", STOCK, [["F1", "=COUNTA(A:A)"]], [["F1", "=COUNTA(A:A)-1"]], "counts the heading"],
  ["names counted as numbers", STOCK, [["F1", "=COUNT(A2:A6)"]], [["F1", "=COUNTA(A2:A6)"]], "of text"],
  ["a month to come averaged", SO_FAR, [["G1", "=AVERAGE(D2:D5)"]], [["G1", "=AVERAGE(D2:D4)"]], "still empty"],
  ["prices added to amounts", ORDER, [["G1", "=SUM(C2:D5)"]], [["G1", "=SUM(D2:D5)"]], "together with"],
  ["another column summed", LOG, byRegion("C"), byRegion("D"), "beside"],
  ["a highlight that stops short", LOG, highlighted("S!D2:D4"), highlighted("S!D2:D6"), "conditional format covers"],
  [
    "a typed total left behind",
    "Item|Cost; Rent|900; Food|415; Bus|88; All|1403",
    [["B3", 440]],
    [["B3", "440; 88; =SUM(B2:B4)"]],
    "now comes to 1,428",
    "Food is 440.",
  ],
  ["a year skipped", "Year|2026|2027|2028; a|5|6|8", [["E1", "2030; 9"]], [["E1", "2029; 9"]], "skips a period"],
  ["months of 30 days", "From|46023", months("=B2+30"), months("=EDATE(B2,1)"), "timeline"],
  ["shares of less than the whole", "", shared(0.3), shared(0.35), "add up to 95%"],
  [
    "a night in whole hours",
    "Who|In|Out; Ana|9|17; Bo|22|6; Cy|6|14",
    [["D2:D4", "=C2-B2"]],
    [["D2:D4", "=MOD(C2-B2,24)"]],
    "past midnight",
  ],
  [
    "a percentage typed whole",
    ORDER,
    [["A8", "Rate|5; Fee|=D6*B8"]],
    [["A8", "Rate|5; Fee|=D6*B8/100"]],
    "applies it as 500%",
    "The fee is 5%.",
  ],
  [
    "another threshold",
    LOG,
    [["E2:E6", '=IF(D2>550,"Ja","")']],
    [["E2:E6", '=IF(D2>500,"Ja","")']],
    "this formula has 550",
    "Flag those over 500.",
  ],
  [
    "a rise that misses a row",
    STOCK,
    [["C2", "231; 93.5; 35.2; 154"]],
    [["C2", "231; 93.5; 35.2; 154; 19.8"]],
    "left the old figure",
    "Add 10% to every price.",
  ],
  [
    "an input emptied",
    PLAN,
    [
      ["B1", 26],
      ["edit_cells", { action: "clear", range: "S!B3" }],
    ],
    [["B1", 26]],
    "to nothing",
    "Price 26.",
  ],
  [
    "a formula cut down",
    PLAN,
    [
      ["B1", 26],
      ["B5", "=B4"],
    ],
    [["B1", 26]],
    "was =B4-B3",
    "Price 26.",
  ],
])("%s", (_, sheets, wrong, right, issue, prompt = undefined) => {
  const objections = (steps) => objectionsTo({ sheets, steps, prompt }, workInNonsense);
  test("is found in no known language", async () => expect((await objections(wrong)).join()).toContain(issue));
  test("has a sound twin that is left", async () => expect(await objections(right)).toEqual([]));
});

const RECIPE = "Zutat|Menge (g)|Preis pro kg; Mehl|500|0.9; Butter|250|8.4";
const GROUP = { S: "Group", Parent: "$000|2026; Sales|48200", Sub: "Dollars|2026; Sales|912000" };

describe.each([
  ["a yearly amount", `${MONTHS}; ; Salary per year|5400`, "B4:E4", "=$B$5", "=$B$5/12", "for a year"],
  [
    "a yearly rate",
    `${MONTHS}; Plan|400; Annual growth|0.12`,
    "C4:E4",
    "=B4*(1+$B$5)",
    "=B4*(1+$B$5)^(1/12)",
    "for a year",
  ],
  ["a monthly amount", "Loyer mensuel|1200; An|2026|2027|2028", "B3:D3", "=$B$1", "=12*$B$1", "for a month"],
  ["grams", RECIPE, "D2:D3", "=B2*C2", "=B2*C2/1000", "by the kilogram"],
  ["minutes", "Job|Minutes|Rate per hour; a|45|60; b|90|75", "D2:D3", "=B2*C2", "=B2/60*C2", "by the hour"],
  ["thousands", GROUP, "B2", "=Parent!B2+Sub!B2", "=Parent!B2+Sub!B2/1000", "units of 1,000"],
])("%s in a line of other units", (_, sheets, range, wrong, right, issue) => {
  const objections = (formula) => objectionsTo({ sheets, steps: [[range, formula]] });
  test("is found", async () => expect((await objections(wrong)).join()).toContain(issue));
  test("is left once converted", async () => expect(await objections(right)).toEqual([]));
});

test.each([
  ["a count in words", `${MONTHS}`, [["G1", "Schnitt|=AVERAGE(C2:E2)"]], "Schnitt der letzten drei Monate"],
  ["a rise for all but one", STOCK, [["C2", "231; 93.5; 35.2; 154"]], "Add 10% to every price but the mat's."],
  ["a yearly bill in its month", `${MONTHS}; ; Insurance per year|540`, [["A4", "Insurance|0|0|=B5|0"]]],
  ["shares with their rest shown", "", [...shared(0.3), ["A6", "Left||=B1-C5"]]],
  [
    "a year's budget run down",
    "Annual budget|9000; Month|Jan|Feb|Mar; Spent|700|820|760",
    [["B4:D4", "=$B$1-SUM($B3:B3)"]],
  ],
  ["a yearly rate on each month's pay", `${MONTHS}; ; Annual bonus|0.1`, [["B4:E4", "=B3*$B$5"]]],
  ["a field beside the days", "Who|Mon|Tue|Wed|Rate; Al|8|9|7|18; Bo|7|8|6|21", [["F2:F3", "=MAX(B2:D2)"]]],
  [
    "a new input under an old heading",
    "Line|2025|2026; Sales|800|880",
    [
      ["D1", "2027; =C2*(1+B4)"],
      ["A4", "Rise|0.06"],
    ],
    "Go on to 2027 at 6%.",
  ],
  ["a list put into thousands", "Sales|412000; Costs|305000; Profit|=B1-B2", [["B1", "412; 305"]]],
  [
    "a budget for each month",
    `${MONTHS}; ; Budget|400`,
    [
      ["A4", "Balance"],
      ["B4:E4", "=$B$5-B3"],
    ],
  ],
])("%s is left", async (_, sheets, steps, prompt = undefined) => {
  expect(await objectionsTo({ sheets, steps, prompt })).toEqual([]);
});
