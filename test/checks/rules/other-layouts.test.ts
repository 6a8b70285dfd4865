import { describe, expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { built } from "../../support/examinations.ts";

// The kinds of fault that real models have, in the layouts that they are met in. Each is one change to a sound model.

const MODEL = {
  A1: [
    ["Assumptions"],
    ["Revenue growth", 0.07],
    ["Rent, % of sales", 0.04],
    ["Wages, % of sales", 0.31],
    ["Tax rate", 0.27],
    ["Annual interest", 0.09],
    ["Loan multiple", 3.5],
  ],
  A20: [
    [null, 2025, 2026, 2027, 2028],
    ["Revenue", 9137],
    ["Rent"],
    ["Wages"],
    ["Pretax profit"],
    ["Tax"],
    ["Net income"],
    [],
    ["Opening balance", "=B34"],
    ["Repaid"],
    ["Closing balance"],
    ["Interest"],
    [],
    ["First profit", "=B24"],
    ["Loan", "=B33*B7"],
  ],
  "C21:E21": "=B21*(1+$B$2)",
  "B22:E22": "=B21*$B$3",
  "B23:E23": "=B21*$B$4",
  "B24:E24": "=B21-B22-B23",
  "B25:E25": "=B24*$B$5",
  "B26:E26": "=B24-B25",
  "C28:E28": "=B30",
  "B29:E29": "=B26/2",
  "B30:E30": "=B28-B29",
  "B31:E31": "=B28*$B$6",
};

const found = (changes = {}, base = MODEL) => findingsIn(built({ S: { ...base, ...changes } }));
const withRow = (range, formula) => found({ [range]: formula });

test("the model is sound", () => expect(found()).toEqual([]));

test.each([
  ["B24:E24", "=B21-$B22-B23", "drifted-reference S!B24:E24"],
  ["B22:E22", "=$B21*$B$3", "drifted-reference S!B22:E22"],
  ["B25:E25", "=C24*$B$5", "period-offset S!B25:E25 → =B24*$B$5"],
  ["B23:E23", "=B21*$B$3", "wrong-source S!B23:E23"],
  ["B26:E26", "=B24+B25", "flipped-sign S!B26:E26 → =B24-B25"],
  ["B30:E30", "=B28+B29", "flipped-sign S!B30:E30 → =B28-B29"],
  ["B26:E26", "=B24-B24", "double-count S!B26:E26"],
  ["C28:E28", "=B29", "broken-roll S!C28:E28"],
  ["C21:E21", "=B21*1.07", "embedded-constant S!C21:E21 → =B21*(1+$B$2)"],
  ["B29:E29", "=B7", "lost-anchor S!B29:E29 → =$B$7"],
])("%s filled with %s", (range, formula, finding) => {
  expect(withRow(range, formula)).toContain(`warning ${finding}`);
});

test("a row that takes up another line halfway is found, and a second stage with its own rate is not", () => {
  expect(withRow("D25:E25", "=D23*$B$5")).toEqual(["warning drifted-reference S!B25:C25 S!D25:E25"]);
  expect(found({ A8: ["Later tax rate", 0.3], "D25:E25": "=D24*$B$8" })).toEqual([]);
});

test("instalments of the first balance and an index on the first year are meant to look back", () => {
  expect(withRow("B29:E29", "=$B28/8")).toEqual([]);
  expect(found({ A36: ["Index"], "B36:E36": "=B21/$B21" })).toEqual([]);
});

describe("a result that is typed", () => {
  test.each([
    [{ B28: [20786.68] }, "S!B28"],
    [
      {
        A10: [
          ["Price", 21.5],
          ["Units", 540],
          ["Sales", 11610],
          ["Margin", "=B12*B3"],
        ],
      },
      "S!B12",
    ],
    [{ B31: [1870.8, 1675.7, 1466.95, 1243.58], "B32:E32": "=B26-B31" }, "S!B31:E31"],
    [{ B24: [5900, 6400, 6800, 7300] }, "S!B24:E24"],
  ])("is found in %j", (changes, cells) => {
    expect(found(changes).join()).toContain(`warning pasted-value ${cells}`);
  });

  test("is found by the unread multiple that gives it", () => {
    expect(found({ B33: [1730], B34: [6055] })).toContain("warning pasted-value S!B34 → =B33*B7");
    expect(found({ B33: [1730], B34: [6050] }).join()).not.toContain("pasted-value");
  });

  test("is left in the years before the estimates", () => {
    const history = { B22: [365.48, 391.06] };
    expect(found(history).join()).toContain("warning typed-number S!B22:C22");
    expect(found({ ...history, B20: ["2025", "2026", "2027E", "2028E"] }).join()).not.toContain("S!B22");
  });
});

describe("an input that drives nothing", () => {
  test("is found in a table of inputs", () => {
    const loans = { D1: [["Inputs"], [null, "Size", "Cost"], ["Bank", 0.4, 0.06], ["Notes", 2.4, 0.05]] };
    expect(found({ ...loans, "B31:E31": "=B28*($B$6+$F$3+$F$4)" })).toEqual(["warning dead-input S!E3:E4"]);
  });

  test("is found where its workings end in the list, unless they are a result", () => {
    const gearing = (label) => ({
      A8: [
        ["Gearing", 0.65],
        [label, "=1-B8"],
      ],
    });
    expect(found(gearing("Equity share"))).toEqual(["warning dead-input S!B8"]);
    expect(found(gearing("Equity value"))).toEqual([]);
  });
});

test("accounts that put the latest year first still roll forward", () => {
  const accounts = {
    A1: [[null, "Jun-26", "Jun-25"], ["Opening", 130, 100], ["Added", 12, 30], ["Closing"]],
    "B4:C4": "=B2+B3",
  };
  expect(found({}, accounts)).toEqual([]);
  expect(found({ B2: [90, 140] }, accounts)).toEqual(["warning broken-roll S!C2"]);
});

test("a yearly rate is found in a timeline of months only", () => {
  const over = (...headings) => ({
    A1: [["Annual interest", 0.09], [], [null, ...headings], ["Debt", 90, 80, 70, 60, 50, 40], ["Interest"]],
    "B5:G5": "=B4*$B$1",
  });
  const months = over("Jan", "Feb", "Mar", "Apr", "May", "Jun");
  expect(found({}, months)).toEqual(["warning misapplied-rate S!B5:G5"]);
  expect(found({ "B5:G5": "=B4*$B$1/12" }, months)).toEqual([]);
  expect(found({}, over("Dec 25", "Dec 26", "Dec 27", "Dec 28", "Dec 29", "Dec 30"))).toEqual([]);
});

test("NPV is not given the outlay, or a typed rate", () => {
  const flows = { A36: [["Flow", "=-B34"], ["NPV"]], "C36:E36": "=C26" };
  expect(found({ ...flows, B37: "=NPV(B6,B36:E36)" })).toEqual(["warning misapplied-rate S!B37"]);
  expect(found({ ...flows, B37: "=NPV(0.12,C36:E36)+B36" })).toEqual(["warning embedded-constant S!B37"]);
  expect(found({ ...flows, B37: "=NPV(B6,C36:E36)+B36" })).toEqual([]);
});

test("sources and uses are compared", () => {
  const funding = (fees) => ({
    A1: [
      ["Debt", 600],
      ["Equity", 400],
      ["Total sources", "=B1+B2"],
      [],
      ["Price", 950],
      ["Fees", fees],
      ["Total uses", "=B5+B6"],
    ],
  });
  expect(found({}, funding(20))).toEqual(["warning out-of-balance S!B3 S!B7"]);
  expect(found({}, funding(50))).toEqual([]);
});

test("a point that its neighbours are interpolated from is no break in the row", () => {
  const path = {
    A1: [
      [null, 2020, 2025, 2030, 2035, 2040, 2045],
      ["Output", 10, "=(B2+D2)/2", "=46*B4", "=(D2+F2)/2", 70],
      [],
      ["Unit", 1.2],
    ],
  };
  expect(found({}, path)).toEqual([]);
});

test("the texts of one row are one finding", () => {
  const sheet = { A1: [["Rent", "40", 41, "42"], ["Staff", 90, 91, 92], ["Total"]], "B3:D3": "=SUM(B1:B2)" };
  expect(found({}, sheet)).toEqual(["error number-as-text S!B1 S!D1 → 40"]);
});

test("a term of 36 is taken for months only where it says so", () => {
  const loan = (term) => ({
    A1: [
      ["Rate", 0.06],
      [term, 36],
      ["Loan", 9000],
      ["Payment", "=PMT(B1,B2,-B3)"],
    ],
  });
  expect(found({}, loan("Months"))).toEqual(["warning misapplied-rate S!B4"]);
  expect(found({}, loan("Time to retirement"))).toEqual([]);
});

test("a book value that is not carried forward cannot go below zero either", () => {
  const asset = (label) => ({
    A36: [["Written off", 400, 800, 1200, 1600], [label]],
    A38: ["Cost", 1000],
    "B37:E37": "=$B$38-B36",
  });
  expect(found(asset("Net book value"))).toEqual(["warning negative-balance S!D37:E37"]);
  expect(found(asset("Net position"))).toEqual([]);
});

test("a modelled profit over a copied cash flow is there to compare, and is not offered as an item", () => {
  const statement = (total) => ({
    A36: [
      ["Modelled", "=B26"],
      ["Reported", 4100],
      ["Wear", 350],
      ["Stock", -90],
      [total, "=SUM(B37:B39)"],
    ],
  });
  expect(found(statement("Operating cash"))).toEqual([]);
  expect(found(statement("Total"))).toEqual(["warning short-range S!B40 → =SUM(B36:B39)"]);
});

test("an operating profit may add a charge back, and a list of costs may begin with Less", () => {
  const ebitda = [
    ["Revenue", 900],
    ["Total costs", 700],
    ["Depreciation", 50],
    ["EBITDA", "=B1-B2+B3"],
  ];
  const costs = (first) => [
    [first, 900],
    ["Less: wages", 400],
    ["Rent", 50],
    ["Left", "=SUM(B1:B3)"],
  ];
  expect([ebitda, costs("Less: stock")].flatMap((A1) => found({}, { A1 }))).toEqual([]);
  expect(found({}, { A1: costs("Takings") })).toEqual(["warning flipped-sign S!B4"]);
});

test("a typed profit is left in a statement that nothing projects", () => {
  const filed = {
    A50: [
      [null, 2021, 2022, 2023, 2024],
      ["Sales", 410, 460, 520, 590],
      ["Growth"],
      ["EBITDA", 61, 72, 80, 95],
      ["Margin"],
    ],
    "C52:E52": "=C51/B51-1",
    "B54:E54": "=B53/B51",
  };
  expect(found(filed)).toEqual([]);
});

test("roll-forwards may be stacked with no row between them", () => {
  const stacked = {
    A36: [["Payables", 61, 64, 70, 75], ["Opening plant", 500], ["Bought", 40, 45, 50, 55], ["Closing plant"]],
    "C37:E37": "=B39",
    "B39:E39": "=SUM(B37:B38)",
  };
  expect(found(stacked)).toEqual([]);
});

test("a range is not called short where the model's own check would fail with more in it", () => {
  const list = [["Stock", 35], ["Cash", 40], ["Debtors", 90], ["Total", "=SUM(B2:B3)"], [], ["Ledger", 130]];
  expect(found({}, { A1: list })).toEqual(["warning short-range S!B4 → =SUM(B1:B3)"]);
  expect(found({ A7: ["Check", "=B4-B6"] }, { A1: list })).toEqual([]);
});

test("the coefficients of a score are not taken for the model's inputs", () => {
  expect(found({ A36: ["Revenue score"], "B36:E36": "=1.07*B22+1.4*B23+3.3*B24", "B37:E37": "=B36>3" })).toEqual([]);
});
