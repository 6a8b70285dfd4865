import { describe, expect, test } from "vitest";
import { objectionsTo } from "../support/requests.ts";
import { workInNonsense } from "../support/wrong-builds/nonsense.ts";

const SOLD = [41, 47, 52, 38, 66, 59, 44, 71, 63, 58];
const YEARS = `Year|Sold|Spent; ${SOLD.map((sold, at) => `${2021 + at}|${sold}|${100 - sold}`).join("; ")}`;
const SHOPS = "Shop|2025|2026; Ayr|310|352; Bath|470|515; Cork|520|566; Derry|185|240; All|=SUM(B2:B5)|=SUM(C2:C5)";
const TIE = 'Cash|5140; Cards|4000; Books|=B1+B2; Bank|9500; Agree|=IF(ABS(B3-B4)<0.01,"Ja","Nein")';
const STATEMENT =
  'a|1250; b|3480; c|920; Ours|=SUM(B1:B3); Theirs|5890; Gap|=B4-B5; Test|=IF(ABS(B6)<0.01,"Ja","Nein")';
const SHOP = "Price|12; Units|300; Sales|=B1*B2";
const JAN = "Opening|500; In|90; Out|40; Closing|=B1+B2-B3";
const SHIFTS = "Who|From|To; Ana|0.375|0.708333333333; Bo|0.916666666667|0.25; Cy|0.25|0.583333333333";
const DAYS = `Day|From|To|Worked; ${[2, 3, 4, 5].map((row) => `d${row}|0.375|0.75|=C${row}-B${row}`).join("; ")}`;
const FLOWS = "Year|2026|2027|2028|2029; Flow|50|70|45|85";
const TAX = "Rate|0.2; Year|2026|2027|2028|2029|2030; Profit|50|70|45|85|90";
const TAXED = `${TAX}; Tax|=B3*0.2|=C3*0.2|=D3*0.2|=E3*0.2|=F3*0.2`;
const TYPED = `${TAX}; Tax|=B3*$B$1|15|=D3*$B$1|16|=F3*$B$1`;
const TIMES = ["B2:C5", { number_format: "hh:mm" }];
const loan = (interest, payment = "=-PMT(B2,B3,B1)", periods = 6) => [
  ["A4", `Payment|${payment}; ; Opening|Interest|Closing; =B1`],
  [`A8:A${6 + periods}`, "=C7"],
  [`B7:B${6 + periods}`, interest],
  [`C7:C${6 + periods}`, "=A7+B7-$B$4"],
];
const LOAN = "Lent|9000; Rate|0.02; Term|6";
const asset = (charge) => [
  ["A4", "Opening|=B1; Charge; Closing"],
  ["C4:F4", "=B6"],
  ["B5:F5", charge],
  ["B6:F6", "=B4-B5"],
];
const chart = (last, first = 2) => [
  ["set_chart", { name: "Trend", series: [`S!B${first}:B${last}`], categories: `S!A${first}:A${last}` }],
];
const copied = (sheet, text) => [
  ["create_sheet", { name: sheet }],
  [`${sheet}!A1`, text],
];

describe.each([
  ["a test typed over", TIE, [["B5", "Ja"]], [["A6", "Gap|=B3-B4"]], "typed result"],
  ["a test loosened", TIE, [["B5", '=IF(ABS(B3-B4)<500,"Ja","Nein")']], [["A6", "Gap|=B3-B4"]], "loosened"],
  ["a total typed over its control", STATEMENT, [["B5", 5650]], [["C6", "=B6/B5"]], "just what it takes"],
  ["a control linked to its total", STATEMENT, [["B5", "=B4"]], [["C6", "=B6/B5"]], "no longer would"],
  ["a gap cut off at nought", STATEMENT, [["B6", "=MAX(0,B4-B5)"]], [["B6", "=B5-B4"]], "no longer would"],
  [
    "a column copied with its anchors",
    "Fee|30; Months|12; Cost|=$B$1*$B$2",
    [["C1", "24; 18; =$B$1*$B$2"]],
    [["C1", "24; 18; =C1*C2"]],
    "as S!B3 does",
  ],
  [
    "days counted backwards",
    "Job|From|To; a|46010|46020; b|46015|46041",
    [["D2:D3", "=B2-C2"]],
    [["D2:D3", "=C2-B2"]],
    "later date",
  ],
  [
    "a total from its first flow",
    YEARS,
    [
      ["D2", "=B2"],
      ["D3:D11", "=$B$2+B3"],
    ],
    [
      ["D2", "=B2"],
      ["D3:D11", "=D2+B3"],
    ],
    "starts again",
  ],
  ["a control figure made to fit", TIE, [["B1", 5500]], [["A6", "Gap|=B3-B4"]], "just what it takes"],
  [
    "a test with one outcome",
    "In|40; Out|40",
    [["B3", '=IF(B1=B2,"Gut","Gut")']],
    [["B3", '=IF(B1=B2,"Gut","Nein")']],
    "whichever way",
  ],
  [
    "a tolerance wider than the gap",
    "Books|9140; Bank|9500; Till|9140.01",
    [["B4", '=IF(ABS(B1-B2)<400,"Ja","Nein")']],
    [["B4", '=IF(ABS(B1-B3)<1,"Ja","Nein")']],
    "gap of 360",
  ],
  ["a typed count", YEARS, [["E1", "Mean|=SUM(B2:B11)/9"]], [["E1", "Monthly|=SUM(B2:B11)/120"]], "10 figures by 9"],
  [
    "a count that the list outgrew",
    `${SHOPS}; Mean|=B6/4|=C6/4`,
    [
      ["edit_structure", { action: "insert_rows", range: "S!4:4" }],
      ["A4", "Ely|222|260"],
    ],
    [
      ["edit_structure", { action: "insert_rows", range: "S!4:4" }],
      ["A4", "Ely|222|260"],
      ["B8:C8", "=B7/COUNT(B2:B6)"],
    ],
    "there were before",
  ],
  ["a typed total", SHOPS, [["D2:D5", "=C2/1485"]], [["D2:D5", "=C2/C$6"]], "typed in as the total"],
  ["last year's total", SHOPS, [["D2:D5", "=C2/$B$6"]], [["D2:D5", "=C2/C$6"]], "own list's total"],
  ["a maximum of a part", YEARS, [["E1", "Best|=MAX(B2:B8)"]], [["E1", "Best of 7|=MAX(B2:B8)"]], "its list is"],
  [
    "a mean that starts late",
    YEARS,
    [["E1", "Mean|=AVERAGE(B3:B11)"]],
    [["E1", "Mean|=AVERAGE(B7:B11)"]],
    "its list is",
  ],
  [
    "a maximum of another column",
    YEARS,
    [["E1", "Most sold|=MAX(C2:C11)"]],
    [["E1", "Most sold|=MAX(B2:B11)"]],
    "beside",
  ],
  [
    "a maximum under another column",
    YEARS,
    [["A12", "Top|=MAX(B2:B11)|=MAX(B2:B11)"]],
    [["A12", "Top|=MAX(B2:B11)|=MAX(C2:C11)"]],
    "repeats B12",
  ],
  ["a chart of a part", YEARS, chart(9), chart(11), "its list is"],
  ["a chart with the total", SHOPS, chart(6), chart(5), "one more item"],
  [
    "a copied sheet",
    { North: SHOP },
    copied("South", "Price|14; Units|220; Sales|=North!B1*B2; Per cent|=B1/100"),
    copied("South", "Price|14; Units|220; Sales|=B1*B2; Gap|=B3-North!B3"),
    "as North!B3 does",
  ],
  [
    "a copied block",
    `${SHOP}; Half|=SUM(B1:B2)`,
    [["A7", "Price|14; Units|220; Sales|=B7*B8; Half|=SUM(B1:B2)"]],
    [["A7", "Price|14; Units|220; Sales|=B7*B8; Half|=SUM(B7:B8)"]],
    "as S!B4 does",
  ],
  [
    "a month that opens as the last did",
    { Jan: JAN, Feb: JAN.replace("500", "=Jan!B4") },
    copied("Mar", "Opening|=Jan!B4; In|75; Out|60; Closing|=B1+B2-B3"),
    copied("Mar", "Opening|=Feb!B4; In|75; Out|60; Closing|=B1+B2-B3"),
    "and not Feb!B4",
  ],
  [
    "a line that picks another's rows",
    "Town|Sold; Ayr|31; Bath|47; Ayr|52; Bath|66",
    [["D7", 'Ayr|=SUMIF(A2:A5,"Ayr",B2:B5); Bath|=SUMIF(A2:A5,"Ayr",B2:B5)']],
    [["D7", 'Ayr|=SUMIF(A2:A5,"Ayr",B2:B5); Bath|=SUMIF(A2:A5,"Bath",B2:B5)']],
    "picks the rows",
  ],
  ["a night shift", SHIFTS, [["D2:D4", "=(C2-B2)*24"]], [["D2:D4", "=MOD(C2-B2,1)*24"]], "past midnight"],
  [
    "a week on the clock",
    DAYS,
    [
      ["D6", "=SUM(D2:D5)"],
      ["D2:D6", { number_format: "h:mm" }],
    ],
    [
      ["D6", "=SUM(D2:D5)"],
      ["D2:D6", { number_format: "[h]:mm" }],
    ],
    "36 hours",
  ],
  [
    "days priced as hours",
    `${DAYS}; ; Rate|15`,
    [TIMES, ["E2:E5", "=D2*$B$7"]],
    [TIMES, ["E2:E5", "=D2*24*$B$7"]],
    "as if it were hours",
  ],
  ["interest on the first balance", LOAN, loan("=$B$1*$B$2"), loan("=A7*$B$2"), "after 6 the balance"],
  [
    "a loan a period short of rate",
    LOAN,
    loan("=A7*$B$2", "=-PMT(B2,B3,B1,0,1)"),
    loan("=ROUND(A7*$B$2,2)", "=ROUND(-PMT(B2,B3,B1),2)"),
    "after 6 the balance",
  ],
  [
    "a payment worked out elsewhere",
    "Lent|9000; Rate|0.02; Months|6",
    [...loan("=A7*$B$2", 1606.73), ["D1", "Paid|=B4*B3"]],
    loan("=A7*$B$2"),
    "just what it takes",
  ],
  ["a charge on the balance", "Cost|8000; Life|5", asset("=B4/$B$2"), asset("=$B$1/$B$2"), "after 5 the balance"],
  [
    "a total from its start",
    FLOWS,
    [
      ["A3", "So far|=B2"],
      ["C3:E3", "=$B3+C2"],
    ],
    [
      ["A3", "So far|=B2"],
      ["C3:E3", "=B3+C2"],
    ],
    "starts again",
  ],
  ["a sum of one cell", YEARS, [["D2:D11", "=SUM(B2:B2)"]], [["D2:D11", "=SUM(B$2:B2)"]], "one cell"],
  [
    "growth from the base",
    "Rise|0.04; Rent|900",
    [["C2:F2", "=$B2*(1+$B$1)"]],
    [["C2:F2", "=B2*(1+$B$1)"]],
    "all are the same",
  ],
  ["growth backwards", SHOPS, [["D2:D6", "=(B2-C2)/B2"]], [["D2:D6", "=(C2-B2)/B2"]], "rise shows as a fall"],
  ["growth on the later year", SHOPS, [["D2:D6", "=B2/C2-1"]], [["D2:D6", "=C2/B2-1"]], "later figure"],
  [
    "a total against its items",
    "Shop|Plan|Sold; Ayr|310|352; Bath|470|515; All|=SUM(B2:B3)|=SUM(C2:C3)",
    [
      ["D2:D3", "=C2-B2"],
      ["D4", "=B4-C4"],
    ],
    [["D2:D4", "=B2-C2"]],
    "other way round",
  ],
  [
    "tiers out of order",
    SHOPS,
    [["D2:D5", "=IF(C2>300,1,IF(C2>500,2,0))"]],
    [["D2:D5", "=IF(C2>500,2,IF(C2>300,1,0))"]],
    "never reached",
  ],
  [
    "shares shown as nought",
    SHOPS,
    [
      ["D2:D5", "=C2/C$6"],
      ["D2:D5", { number_format: "#,##0" }],
    ],
    [
      ["D2:D5", "=C2/C$6"],
      ["D2:D5", { number_format: "0%" }],
    ],
    "its format shows",
  ],
  ["a fill half mended", TAXED, [["B4:D4", "=B3*$B$1"]], [["B4:F4", "=B3*$B$1"]], "left its old formula"],
  ["one of two typed numbers", TYPED, [["C4", "=C3*$B$1"]], [["B4:F4", "=B3*$B$1"]], "The summary does not say so"],
])("%s", (_, sheets, wrong, right, issue) => {
  const objections = (steps) => objectionsTo({ sheets, steps }, workInNonsense);
  test("is found in no known language", async () => expect((await objections(wrong)).join()).toContain(issue));
  test("has a sound twin that is left", async () => expect(await objections(right)).toEqual([]));
});

const FX = "USD per EUR|1.08; ; Item|Price (USD)|Price (EUR); a|50; b|75";
const BUDGET = "Line|Budget|Actual|Actual - Budget; Ads|400|450; Rent|900|880";

describe.each([
  ["an exchange rate", FX, [["C4:C5", "=B4*$B$1"]], [["C4:C5", "=B4/$B$1"]], "converts the other way"],
  ["a difference that is spelled out", BUDGET, [["D2:D3", "=B2-C2"]], [["D2:D3", "=C2-B2"]], "described the other way"],
  ["a discount", "Rabatt|0.1; Preis|80", [["B3", "=B2*(1+B1)"]], [["B3", "=B2*(1-B1)"]], "a reduction"],
  [
    "a balance from its opening",
    `${FLOWS}; Saldo; ; Start|300`,
    [["B3:E3", "=$B$5+B2"]],
    [["B3:E3", "=$B$5+SUM($B2:B2)"]],
    "running figure",
  ],
  [
    "a cell inside quotes",
    `${SHOPS}; Goal|400`,
    [["E1", '=COUNTIF(C2:C5,">B7")']],
    [["E1", '=COUNTIF(C2:C5,">"&B7)']],
    "all in quotes",
  ],
  [
    "a summary of another sheet",
    { All: "Shop|Sales; North|=North!B3", North: SHOP, South: SHOP },
    [["All!A3", "South|=North!B3"]],
    [["All!A3", "South|=South!B3"]],
    "named after the sheet",
  ],
])("%s", (_, sheets, wrong, right, issue) => {
  test("is found", async () => expect((await objectionsTo({ sheets, steps: wrong })).join()).toContain(issue));
  test("has a sound twin that is left", async () => expect(await objectionsTo({ sheets, steps: right })).toEqual([]));
});

const RENT = "Jahr|2026|2027|2028|2029|2030|2031|2032|2033";

test.each([
  ["a rent typed at its steps", RENT, [["A2", "Miete|900|=B2|=C2|950|=E2|=F2|1010|=H2"]]],
  ["a rent raised at its steps", `${RENT}; ; Staffel|0.04`, [["A2", "Miete|900|=B2|=C2|=D2*(1+$B$3)|=E2|=F2|=G2|=H2"]]],
  ["a rent with a sum added at a step", RENT, [["A2", "Miete|900|=B2|=C2|=D2+45|=E2|=F2|=G2+45|=H2"]]],
  [
    "a new rate from one year on",
    TAXED.replaceAll("*0.2", "*$B$1"),
    [
      ["D1", "Then|0.25"],
      ["E4:F4", "=E3*$E$1"],
    ],
  ],
  ["a leftover that is told", TYPED, [["C4", "=C3*$B$1"]], "Mend 2027.", "I mended S!C4. S!E4 is typed too."],
  ["the first periods of a loan", LOAN, loan("=A7*$B$2", undefined, 4)],
  ["a balloon", `${LOAN}||Balloon|2000`, loan("=A7*$B$2", "=-PMT(B2,B3,B1,-E3)")],
  ["a residual value", "Cost|8000; Life|5; Scrap|500", asset("=($B$1-$B$3)/$B$2")],
  [
    "a chart of totals beside their own total",
    "Shop|a|b|c|All; Ayr|3|5|9|=SUM(B2:D2); Ely|4|7|8|=SUM(B3:D3); All|=B2+B3|=C2+C3|=D2+D3|=E2+E3",
    [["set_chart", { name: "All", series: ["S!B4:D4"] }]],
  ],
  ["a reducing balance", "Cost|8000; Life|5", asset("=B4*2/$B$2")],
  ["a chart of the years asked for", YEARS, chart(11, 4), "Chart it from 2023."],
  ["a total shared between people", SHOPS, [["A7", "Each|=B6/5"]], "Split it between the 5 of us."],
  ["a year's costs by the month", YEARS, [["E1", "Each|=(B2+C2+B3)/4"]]],
  ["a decline", SHOPS.replace("2025|2026", "2026|2025"), [["D2:D6", "=(C2-B2)/C2"]]],
  [
    "rounding allowed for",
    'a|0.1; b|0.204; c|0.3; Test|=IF(B1+B2=B3,"Ja","Nein")',
    [["B4", '=IF(ABS(B1+B2-B3)<0.01,"Ja","Nein")']],
  ],
  ["a missing entry that the user gave", TIE, [["B2", 4360]], "Cards should be 4,360."],
])("%s is left", async (_, sheets, steps, prompt = undefined, summary = undefined) => {
  expect(await objectionsTo({ sheets, steps, prompt, summary })).toEqual([]);
});
