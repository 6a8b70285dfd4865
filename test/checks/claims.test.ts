import { expect, test } from "vitest";
import { mismatchesIn, withMarks } from "../../src/checks/claims/mismatches.ts";
import { calculated } from "../support/calculated.ts";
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
  Deal: { A1: ["NPV after tax", 1234.5], A2: ["Volume", 12_345_678] },
  Group: { A1: "$ in millions", B2: 1_671_030 },
  Werk: { A1: "in Tsd. €", B2: 950 },
  Team: { A1: ["Agents", 27], A2: ["Saving", 5400] },
  "Cash flow": { A1: "USD thousands", B2: 12_657 },
});
const falseIn = (text, whatIfs?) =>
  mismatchesIn({ now: book, whatIfs }, text, "cited").mismatches.map(({ figure }) => figure.text);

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
  ["IRR is @ (Returns!B1), and I can add more if you like.", "8.79%", "25%"],
  ["NPV after tax is @ (Deal!B1).", "1,234.5", "-1,234.5"],
  ["Der Wert ist @ (Deal!B1).", "1.235", "1.245"],
  ["Der Wert ist @ (Deal!B1).", "1.234,50 €", "1.243,50 €"],
  ["La valeur est de @ (Deal!B1).", "1 235", "1 253"],
  ["Wert: @ (Deal!B1)", "CHF 1'235", "CHF 1'325"],
  ["Volume is @ (Deal!B2).", "1,23,45,678", "1,23,54,678"],
  ["Volume is @ (Deal!B2).", "1.23 crore", "1.23 lakh"],
  ["数量は@（Deal!B2）です。", "1,234万5,678", "1,243万5,678"],
  ["Assets are @ (Group!B2).", "$1,671bn", "$167.1bn"],
  ["Es bleiben @ (Werk!B2).", "0,95 Mio", "950 Mio"],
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
  expect(
    withMarks(text.replace("over", "in"), mismatchesIn({ now: book }, text.replace("over", "in")).mismatches),
  ).toBe(
    "IRR is 9.79% [Crossfoot: Returns!B1 shows 8.79%] (Returns!B1) on 1.49x (Returns!B3) in 7 [Crossfoot: Returns!B5 shows 5] years (Returns!B5).",
  );
});

const shop = (sales, wages) =>
  calculated({
    Shop: {
      A1: [
        ["Sales", sales],
        ["Wages", wages],
        ["Rent", 9130],
        ["Profit", "=B1-B2-B3"],
        ["Varasto", 20_417],
      ],
    },
  });
const work = { before: shop(48_200, 21_340), now: shop(53_650, 22_910), messages: "The bank quoted 7,345." };
const checked = (text, more = {}) => mismatchesIn({ ...work, ...more }, text);
const wrongIn = (text, more = {}) => checked(text, more).mismatches.map(({ figure }) => figure.text);

test.each([
  ["Profit is @.", "21,610", "21,160"],
  ["Profit is @.", "21,610", "-21,610"],
  ["Profit is now @.", "21,610", "17,730"],
  ["Profit is @.", "21,610", "20,417"],
  ["Varasto on nyt @.", "20 417", "22 910"],
  ["You keep @ in the end.", "$21.6k", "$26.1k"],
  ["The offer was for @.", "7,345", "7,435"],
  ["Profit rose by @, from 17,730 to 21,610.", "3,880", "4,000"],
  ["Profit went from 17,730 to 21,610, up @.", "21.9%", "25%"],
  ["Profit went from @ to 21,610 (Shop!B4).", "17,730", "17,370"],
  ["Sales went from @ to 53,650.", "48,200", "41,000"],
  ["Wages and rent take @ together.", "32,040", "32,940"],
  ["| Line | Was | Now |\n|---|---|---|\n| Wages | 21,340 | @ |", "22,910", "22,190"],
  ["- Sales: 53,650\n- Rent: @", "9,130", "9,310"],
])("uncited: %j", (pattern, right, wrong) => {
  expect(checked(pattern.replace("@", () => right))).toMatchObject({ mismatches: [], unknown: [] });
  expect(wrongIn(pattern.replace("@", () => wrong))).toContain(wrong);
});

test("a figure given for a range has to be in it", () => {
  const wrong = (figure) => mismatchesIn({ now: book }, `- Net income peaks at ${figure} (Returns!B11:D11)`).mismatches;
  expect([wrong("103.9").length, wrong("113.9").length]).toEqual([0, 1]);
});

test.each([
  "Profit went from 17,730 to 21,610: sales +5,450, wages @.",
  "- Start: 17,730\n- Sales: +5,450\n- Wages: @\n- End: 21,610",
  "| Vaihe | € |\n|---|---|\n| Alku | 17,730 |\n| Myynti | +5,450 |\n| Palkat | @ |\n| Loppu | 21,610 |",
])("a bridge has to add up: %j", (pattern) => {
  expect(wrongIn(pattern.replace("@", "−1,570"))).toEqual([]);
  expect(wrongIn(pattern.replace("@", "−1,000"))).toHaveLength(1);
});

test("a step with the wrong sign breaks a bridge", () => {
  expect(checked("Profit went from 17,730 to 21,610: volume +5,450, mix +1,570.").mismatches).toMatchObject([
    { truth: "the steps do not lead from 17,730 to 21,610" },
  ]);
});

test("a stale figure is marked with the present one", () => {
  expect(checked("Profit is 17,730.").mismatches).toMatchObject([{ truth: "Shop!B4 shows 21,610" }]);
  expect(wrongIn("Profit was 17,730.")).toEqual([]);
});

test("dates, times, ordinals and list numbers are no figures", () => {
  expect(checked("1. On 14.03.2027, 3 May or 2027-04-01 at 09:30, in week 12 of 2027, the 2nd order.")).toEqual({
    compared: 0,
    mismatches: [],
    unknown: [],
  });
});

test("a vague figure, or one that may be from a picture, is left unchecked", () => {
  expect(checked("Shops like this hold 17 days of cover.")).toMatchObject({
    mismatches: [],
    unknown: [{ text: "17" }],
  });
  expect(wrongIn("The invoice says 6,283.17.")).toEqual(["6,283.17"]);
  expect(wrongIn("The invoice says 6,283.17.", { hasPictures: true })).toEqual([]);
  expect(wrongIn("The invoice says 6,283.17.", { attachments: [snapshotOf({ A: { A1: 6283.17 } })] })).toEqual([]);
});

test.each([
  "After rent you are left with 21,610.",
  "Wages rose 1,570 and sales 5,450.",
  "Wages are 43% of sales, and rent 17%.",
  "Rent is 109,560 a year, or about 300 a day.",
  "Sales 53,650 (+5,450), wages 22,910 (+1,570), profit 21,610 (+3,880).",
  "Profit is 21,610 (Shop!B4), 3,880 more than before.",
  "Profit is 3,880 higher (Shop!B4).",
  "Profit is up 22% (Shop!B4).",
  "The margin is 40.3% of sales (Shop!B1).",
  "Costs are 32,040 in all (Shop!B2:B3).",
  "It leaves 21,610 after wages (Shop!B2) and rent (Shop!B3).",
  "You keep 21,610 after rent (Shop!B3).",
  "Profit is 21,610 once the higher wages are paid (Shop!B2).",
  "I changed 2 inputs (Shop!B1:B2), and 1 formula moved (Shop!B4).",
  "Shop!B2 was 21,340 and is now 22,910.",
  "Shop!B1 feeds the 21,610 of profit.",
  "Profit rose by 3,880 (+21.9%) to 21,610.",
  "Voitto nousi 17 730 eurosta 21 610 euroon (Shop!B4).",
  "Kâr 3.880 TL artarak 21.610 TL oldu (Shop!B4).",
  "Der Gewinn steigt um 3.880 € auf 21,6 Tsd. € (Shop!B4), Stand 3. Mai 2027.",
  "| Line | Before | After | Change |\n|---|---|---|---|\n| Sales | 48,200 | 53,650 | +11.3% |\n| Wages | 21,340 | 22,910 | +7.4% |\n| Profit (Shop!B4) | 17,730 | 21,610 | +21.9% |",
  "| Line | $k |\n|---|---|\n| Sales | 53.7 |\n| Wages | -22.9 |\n| Rent | (9.1) |\n| Profit | 21.6 |",
  "- Sales: 53,650\n- Wages: +1,570\n- Profit: +3,880\n- Rent: 9,130",
])("no alarm for the true summary %j", (text) => expect(wrongIn(text)).toEqual([]));

const plan = calculated({
  Model: {
    A1: [
      ["Line", "2026", "2027"],
      ["Revenue", 840, 910],
      ["Costs", 252, 300],
      ["Margin", "=1-B3/B2", "=1-C3/C2"],
      ["Staff", 14, 17],
      ["Tax rate", 0.21],
    ],
  },
});
const refutedIn = (text) =>
  mismatchesIn({ now: plan, before: plan, messages: "Make the tax 25%." }, text).mismatches.length;

test.each([
  ["Margin is 9 (Model!B4).", "Margin is 70% (Model!B4)."],
  ["Model!B4 is 9.", "Model!B4 is the same on all 12 sheets."],
  ["| Margin | 9 | Model!B4 |", "| Margin | 0.7 | Model!B4 |"],
  ["We need 2 staff (Model!B5).", "Staff cover 2 sites (Model!B5)."],
  ["Staff is 12.", "Staff are 3 more."],
  ["Revenue is 84.", "Revenue is 840."],
  ["Revenue is 252 and costs are 840.", "Revenue and costs are 840 and 252."],
  ["Revenue is 910 in 2026 and 840 in 2027.", "Revenue is 910 against 840 in 2026."],
  ["Revenue is 910 in 2026 (Model!C2).", "Revenue is 910 in 2027 (Model!C2)."],
  ["| Line | 2026 |\n|---|---|\n| Revenue | 252 |", "| Line | 2026 |\n|---|---|\n| Costs | 252 |"],
  ["| Line | 2026 |\n|---|---|\n| Revenue | 910 |", "| Line | Next |\n|---|---|\n| Revenue | 910 |"],
  ["The tax rate is 25%.", "You asked for 25%."],
])("a short or swapped figure is refuted: %s", (wrong, right) => {
  expect([refutedIn(wrong) > 0, refutedIn(right)]).toEqual([true, 0]);
});

test("a heading before a row's label leaves that row the figure's subject", () => {
  const rows = [
    ["Van", "Fuel", "Parking"],
    ["North", 412, 61],
    ["South", 388, 47],
    ["East", 530, 84],
  ];
  const now = calculated({ Fleet: { A1: [...rows, ["Total", "=SUM(B2:B4)", "=SUM(C2:C4)"]] } });
  const refuted = (text) => mismatchesIn({ now }, text).mismatches.map(({ truth }) => truth);
  expect(refuted("Fuel total 1,330.")).toEqual([]);
  expect(refuted("Parking total 192.")).toEqual([]);
  // The total and the last van's fuel happen to add up to this.
  expect(refuted("Fuel total 1,860.")).toEqual(["Fleet!B5 shows 1,330"]);
  expect(refuted("The total is 1,860.")).toEqual(["Fleet!B5 shows 1,330"]);
  expect(refuted("Fuel total 192.")).toEqual(["Fleet!B5 shows 1,330"]);
});
