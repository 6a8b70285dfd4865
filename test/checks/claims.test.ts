import { expect, test } from "vitest";
import { mismatchesIn, withMarks } from "../../src/checks/claims/mismatches.ts";
import { snapshotOf } from "../support/workbooks.ts";

const formatted = (value, numberFormat) => ({ value, style: { numberFormat } });
const book = snapshotOf({
  Returns: {
    B1: [
      [formatted(0.087912, "0.00%")],
      [12_656_866.2],
      [1.4912],
      [-1234.4],
      [5],
      [formatted(46_477, "d mmm yyyy")],
      ["By DSCR"],
      [{ error: "#NUM!" }],
      [2029],
    ],
    B11: [89.35, 92.9, 103.92],
  },
  Team: { A1: ["Agents", 27], A2: ["Saving", 5400] },
  "Cash flow": { A1: "USD thousands", B2: 12_657 },
});
const falseIn = (text, whatIfs?) => mismatchesIn(book, text, whatIfs).mismatches.map(({ figure }) => figure.text);

// Each is written with the right figure, and again with a wrong one.
test.each([
  ["Levered IRR is @ (Returns!B1).", "8.79%", "8.97%"],
  ["Levered IRR: **@** (`Returns!B1`)", "8.8%", "8.7%"],
  ["Returns!B1 is @.", "9%", "10%"],
  ["The IRR (Returns!B1) comes to @, which is fine.", "8.79%", "12.40%"],
  ["IRR in Returns!B1 = @", "0.0879", "0.0979"],
  ["Returns!B1 @", "(8.79%)", "(7.79%)"],
  ["The IRR was @ (Returns!B1).", "8.79%", "7.79%"],
  ["IRR went from 7.10% to @ (Returns!B1).", "8.79%", "10.40%"],
  ["Returns!B1 rose from 7.10% to @.", "8.79%", "10.40%"],
  ["IRR 7.10% → @ (Returns!B1)", "8.79%", "10.40%"],
  ["It earns a @ levered IRR over 5 years (Returns!B1).", "8.79%", "11.2%"],
  ["The loan is @ (Returns!B2).", "$12.7m", "$12.9m"],
  ["The loan is @ in Returns!B2.", "12,656,866", "12,656,688"],
  ["The loan is @ (Returns!B2).", "£12,700,000", "£13,700,000"],
  ["The loan is about @ (Returns!B2).", "13 million", "15 million"],
  ["The loan is @ by 2030 (Returns!B2).", "USD 12,657k", "USD 12,757k"],
  ["The loan is @ ('Cash flow'!B2).", "$12.7m", "$1.27m"],
  ["The loan is @ (Cash flow!B2).", "12,657", "12,567"],
  ["The multiple is @ (Returns!B3).", "1.49x", "1.94x"],
  ["NPV is @ (Returns!B4).", "(1,234)", "(1,324)"],
  ["NPV is @ (Returns!B4).", "-$1,234", "$1,234"],
  ["It makes a loss of @ (Returns!B4).", "1,234", "2,234"],
  ["The hold is @ years (Returns!B5).", "5", "7"],
  ["Returns!B1 puts the levered return at @.", "8.79%", "9.79%"],
  ["We peak at @ agents in December (Team!B1).", "27", "24"],
  ["The new rota saves @ (Team!B2).", "$5,400", "$4,500"],
  ["Returns!B9 is @.", "2029", "2028"],
  ["| IRR | @ | Returns!B1 |", "8.79%", "9.79%"],
  ["| IRR (Returns!B1) | 7.10% | @ |", "8.79%", "9.79%"],
  ["| Returns!B3 | Multiple | @ |", "1.5x", "1.6x"],
  ["IRR is 8.79% (Returns!B1) and the multiple @ (Returns!B3).", "1.49x", "2.49x"],
  ["Returns!B1 is 8.79% and Returns!B3 is @.", "1.49x", "2.49x"],
  ["- Net income peaks at @ (Returns!B11:D11)", "103.9", "113.9"],
])("%s", (pattern, right, wrong) => {
  expect(falseIn(pattern.replace("@", () => right))).toEqual([]);
  expect(falseIn(pattern.replace("@", () => wrong))).toEqual([wrong]);
});

test.each([
  "The loan is repaid in 2031 (Returns!B2).",
  "Returns!B1 shows the return at 10% growth.",
  "There are 24 desks for the team (Team!B1).",
  "I added 3 rows (Returns!B2).",
  "The exit is in year 5 (Returns!B2).",
  "The 30-year loan (Returns!B2) is sized on 3 tests.",
  "The loan grows 8% (Returns!B2).",
  "IRR is up 1.6% (Returns!B1), and stays above 8% (Returns!B1).",
  "IRR was 7.10% (Returns!B1) before.",
  "IRR would be 10.40% (Returns!B1) at a lower rate.",
  "Enter 5.5% in Returns!B1 to see it.",
  "- Set Returns!B5 to 7 for a longer hold.",
  "The other 94 data rows remain in Returns!B11:D11.",
  "There are 100 customers in Returns!B11:D110.",
  "Completion is on 31 March 2027 (Returns!B6).",
  "The 1.25x test binds (Returns!B7).",
  "Returns!B1 is `=IRR(B9:G9)*1.5`, and Returns!B3 is =B2/4.5 for now.",
  "Net income is 89.35, 92.90 and 103.92 (Returns!B11:D11), 286 in all.",
  "Net income is 89.35 and 92.90 (Returns!B11, C11).",
  "Net income grows 8% a year for 3 years (Returns!B11:D11).",
  "1. Returns!B2 holds the loan.\n2. Returns!B3 holds the multiple.",
  "Q1 and FY25 are in Returns!B2, at 65% of the price.",
])("no alarm for %j", (text) => expect(falseIn(text)).toEqual([]));

test("a figure for a cell that is empty, an error or on no sheet is false", () => {
  expect(falseIn("It is 5.5% (Returns!Z9), 6.5% (Returns!B8) and 7.5% (Nowhere!A1).")).toEqual([
    "5.5%",
    "6.5%",
    "7.5%",
  ]);
});

test("a what-if result may be cited for another case, but not as today's", () => {
  const tried = "With Inputs!B12 = 5.5%: 10.39812%";
  expect(falseIn("At 5.5% interest the IRR is 10.40% (Returns!B1).", tried)).toEqual([]);
  expect(falseIn("At 5.5% interest the IRR is 11.40% (Returns!B1).", tried)).toEqual(["11.40%"]);
  expect(falseIn("The IRR is 10.40% (Returns!B1).", tried)).toEqual(["10.40%"]);
});

test("marks follow the false figures", () => {
  const text = "IRR is 9.79% (Returns!B1) on 1.49x (Returns!B3) over 7 years (Returns!B5).";
  expect(withMarks(text.replace("over", "in"), mismatchesIn(book, text.replace("over", "in")).mismatches)).toBe(
    "IRR is 9.79% [Crossfoot: Returns!B1 shows 8.79%] (Returns!B1) on 1.49x (Returns!B3) in 7 [Crossfoot: Returns!B5 shows 5] years (Returns!B5).",
  );
});
