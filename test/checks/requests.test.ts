import { describe, expect, test } from "vitest";
import { objectionsTo } from "../support/requests.ts";
import { runRecordedBuild } from "../support/verified-builds.ts";
import { workInNonsense } from "../support/wrong-builds/nonsense.ts";

const RECIPE =
  "Item|Kilos|Price|Cost; Flour|12|0.85|=B2*C2; Butter|3|7.6|=B3*C3; Milk|8|1.05|=B4*C4; Sugar|2|1.3|=B5*C5; Total|||=SUM(D2:D5)";
const PLAN = "Price|24; Units|1500; Churn|0.03; Rent|1200; Profit|=B1*B2*(1-B3)-B4";
const MONTHS = "Line|Jan|Feb|Mar|Apr; Ads|400|420|450|470; Staff|900|900|950|950; All|=B2+B3|=C2+C3|=D2+D3|=E2+E3";
const budget = (text) => [["A1", `${text}; Total|=SUM(B1:B${text.split("; ").length})`]];
const PAY = "Name|Hours|Rate|Pay; Ana Berg|38|17.5|=B2*C2; Tom Hale|40|19|=B3*C3; Raj Shah|28|21|=B4*C4";
const BUDGET = "Budget my month: rent 1,400, bills 310, food 480, transport 165.";

describe.each([
  ["digits exchanged", RECIPE, "Flour is now 0.92.", [["C2", 0.29]], [["C2", 0.92]], "says 0.92"],
  ["another number", PLAN, "Put the price up to 27.50.", [["B1", 26]], [["B1", 27.5]], "says 27.50"],
  ["a nought too many", PLAN, "Die Miete steigt auf 1.350 €.", [["B4", 13500]], [["B4", 1350]], "says 1.350"],
  ["a rate", PLAN, "Churn is 4.5%.", [["B3", 0.054]], [["B3", 0.045]], "says 4.5%"],
  [
    "two prices swapped",
    RECIPE,
    "Milk is now 1.15 and sugar 1.45.",
    [["C4", "1.45; 1.15"]],
    [["C4", "1.15; 1.45"]],
    "other way round",
  ],
  [
    "two new inputs swapped",
    "",
    BUDGET,
    budget("Rent|1400; Bills|480; Food|310; Transport|165"),
    budget("Food|480; Bills|310; Rent|1400; Transport|165"),
    "other way round",
  ],
  [
    "two inputs swapped, beside a rate with the digits of one",
    "",
    "Gross margin 40%; rent 65; the loan is repaid 40 a year.",
    [["A1", "Gross margin|0.4; Rent|40; Loan repayment|65"]],
    [["A1", "Gross margin|0.4; Rent|65; Instalment|40"]],
    "other way round",
  ],
  [
    "an item left out",
    "",
    BUDGET,
    budget("Rent|1400; Bills|310; Transport|165"),
    budget("Home|1400; Utilities|310; Groceries|480; Bus|165"),
    "gives 480",
  ],
  [
    "one of a series",
    "",
    "The quarters were 1,210, 1,340, 1,475 and 1,590.",
    budget("Q1|1210; Q2|1340; Q3|1420; Q4|1590"),
    budget("Q1|1210; Q2|1340; Q3|1475; Q4|1590"),
    "says 1,475",
  ],
  [
    "a change not made",
    PLAN,
    "Set the price to 26 and the rent to 1,350.",
    [["B1", 26]],
    [
      ["B1", 26],
      ["B4", 1350],
    ],
    "says 1,350",
  ],
  ["the wrong row", RECIPE, "Sugar is now 1.45.", [["C4", 1.45]], [["C5", 1.45]], "request names"],
  ["an input nobody asked for", PLAN, "Set the price to 26.", [["B1", "26; 1500; 0.02"]], [["B1", 26]], "not ask for"],
  [
    "a neighbour changed too",
    RECIPE,
    "The price of milk is 1.15.",
    [["C4", "1.15; 1.2"]],
    [["C4", 1.15]],
    "not ask for",
  ],
  [
    "the wrong record deleted",
    RECIPE,
    "Take the milk out.",
    [["edit_structure", { action: "delete_rows", range: "S!3:3" }]],
    [["edit_structure", { action: "delete_rows", range: "S!4:4" }]],
    "still there",
  ],
])("%s", (_, sheets, prompt, wrong, right, issue) => {
  const objections = (steps) => objectionsTo({ sheets, prompt, steps }, workInNonsense);
  test("is found in no known language", async () => expect((await objections(wrong)).join()).toContain(issue));
  test("has a sound twin that is left", async () => expect(await objections(right)).toEqual([]));
});

test.each([
  ["an instruction not followed", PLAN, "Use a price of 26 and 4% churn.", [["B1", 26]], "Done.", "says 4%"],
  [
    "a record's figures crossed",
    PAY,
    "Add Lee, 30 hours at 18.50.",
    [["A5", "Lee|18.5|30|=B5*C5"]],
    "Done.",
    "way round",
  ],
  ["a count mistyped", PAY, "Tom worked 42 and Raj 27.", [["B3", "42; 38"]], "Done.", "not ask for"],
  ["the wrong month", MONTHS, "Ads were 515 in March.", [["E2", 515]], "Done.", "request names"],
  ["a cut made a rise", PLAN, "Cut the rent by 10%.", [["B4", 1320]], "Done.", "other way"],
  [
    "a cell said to be changed",
    MONTHS,
    "Tidy up.",
    [["G1", "Note"]],
    "I updated the staff line (S!B3:E3).",
    "as it was",
  ],
  ["a cell said to be added", MONTHS, "Add a test.", [["A6", "Test"]], "I added a test in S!B6.", "is empty"],
  ["a chart said to be there", MONTHS, "Plot it.", [["G1", "Note"]], "The chart is under the table.", "has none"],
])("%s is found", async (_, sheets, prompt, steps, summary, issue) => {
  expect((await objectionsTo({ sheets, prompt, steps, summary })).join()).toContain(issue);
});

test.each([
  ["a rise worked out", PLAN, "Raise the rent by 7%, and the price by 1.50.", [["B1", "25.5; 1500; 0.03; 1284"]]],
  ["a year's amount by the month", PLAN, "The rent is 15,000 a year now.", [["B4", 1250]]],
  ["parts added up", PLAN, "Rent is 900 for the shop, 310 for the store and 45 for parking.", [["B4", 1255]]],
  ["hours and minutes", PAY, "Tom worked 41h30 and Raj 36:15.", [["B3", "41.5; 36.25"]]],
  ["figures of the past", PLAN, "Price 26. We once tried 31.00 and lost 450 units.", [["B1", 26]]],
  ["all that a vague request led to", PLAN, "Raise them a little.", [["B1", "25; 1600"]]],
  ["the old value quoted", PLAN, "Rent goes from 1,200 to 1,350.", [["B4", 1350]]],
  ["thousands", "Sales ($k)|2100; Costs ($k)|900; Profit|=B1-B2", "Sales were $2.45m.", [["B1", 2450]]],
  ["names before their figures", RECIPE, "Milk and sugar are 1.15 and 1.45.", [["C4", "1.15; 1.45"]]],
  ["figures before their names", RECIPE, "1.15 for milk 1.45 for sugar", [["C4", "1.15; 1.45"]]],
  ["a column that is named", RECIPE, "Round every price to a whole number.", [["C2", "1; 8; 1; 1"]]],
  [
    "a figure to leave out",
    "",
    `${BUDGET} Leave the 250 I lent Sam.`,
    budget("Rent|1400; Bills|310; Food|480; Bus|165"),
  ],
  ["a target", PLAN, "Find the price that gives a profit of 40,000.", [["B1", 28.32]]],
  ["a threshold in a formula", MONTHS, "Flag staff over 925.", [["B6:E6", '=IF(B3>925,"High","")']]],
  ["a count of periods", MONTHS, "Show the average of the 4 months.", [["A6", "Mean|=AVERAGE(B4:E4)"]]],
  ["a repair that is told", PLAN, "Something is off.", [["B3", "0.02|Mended"]], "Churn should be 2%, and now is."],
  ["an input that is only read", PLAN, "Add tax.", [["A6", "Tax|=B5*B3"]], "I added a line that reads S!B3."],
  [
    "a place that is only pointed at",
    MONTHS,
    "Tidy up.",
    [["G1", "Note"]],
    "I added a note beside S!E1:E4. Ads increased (S!E2).",
  ],
  ["a chart on offer", MONTHS, "Tidy up.", [["G1", "Note"]], "I can add a chart too. No drop-down was needed."],
])("%s is left", async (_, sheets, prompt, steps, summary = "Done.") => {
  expect(await objectionsTo({ sheets, prompt, steps, summary })).toEqual([]);
});

test("a load of data is not compared with the request, and the verdict says so", async () => {
  const cells = Array.from({ length: 501 }, (_, at) => [at * 7]);
  const calls = [["write_range", { range: "S!A2", cells }]];
  const verdict = await runRecordedBuild({ sheets: { S: [["n"]] }, prompt: "Go up by 7.", calls, summary: "Done." });
  expect(verdict.notChecked.join()).toContain("typed over 500 numbers");
});
