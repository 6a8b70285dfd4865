import { describe, expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

// What the rules for new work say in the audit, where there is no change.

const found = (S, more = {}) => findingsIn(calculated({ S, ...more }));

const model = {
  A1: [
    ["Growth", 0.06],
    ["Margin", 0.32],
    ["Tax rate", 0.27],
  ],
  A20: [["Revenue", 910], ["Profit"], ["Tax"]],
  ...filled("C20:E20", "=B20*(1+$B$1)"),
  ...filled("B21:E21", "=B20*$B$2"),
  ...filled("B22:E22", "=B21*$B$3"),
};
const withoutTax = { ...model, ...filled("B22:E22", "=B21/4") };

describe("dead-input", () => {
  test("finds an input among those that drive the model, unless it is a memo", () => {
    expect(found(model)).toEqual([]);
    expect(found(withoutTax)).toEqual(["warning dead-input S!B3"]);
    expect(found({ ...withoutTax, A3: "Peer tax rate" })).toEqual([]);
  });

  test("the unread inputs of one list are one finding", () => {
    const inputs = [
      ["Fee", 14],
      ["Growth", 0.06],
      ["Margin", 0.32],
      ["Tax rate", 0.27],
      ["Levy", 17],
    ];
    const readers = [
      ["Revenue", "=910*(1+B2)"],
      ["Profit", "=B20*B3"],
      ["Tax", "=B21*B4"],
    ];
    expect(found({ A1: inputs, A20: readers })).toEqual(["warning dead-input S!B1 S!B5"]);
  });

  test("finds one that stands apart only if its figure is typed again where the formulas read it", () => {
    const apart = { ...model, G40: ["Steuer", 0.27] };
    expect(found(apart)).toEqual([]);
    expect(found({ ...apart, A3: "Steuer gesamt" })).toEqual(["warning dead-input S!H40"]);
  });

  test("is not deceived by a link that only shows the input, and says nothing where INDIRECT may read it", () => {
    expect(found({ ...withoutTax, A30: ["Shown", "=B3"] })).toEqual(["warning dead-input S!B3"]);
    expect(found({ ...withoutTax, A30: ["Read", '=INDIRECT("B"&3)'] })).toEqual([]);
  });

  test("takes many unread lists for reference data", () => {
    const list = (index) => [`A${20 * index + 2}`, [["Inputs"], [`Factor ${index}`, 7 + index]]];
    const lists = (length) => ({ R: Object.fromEntries(Array.from({ length }, (_, index) => list(index))) });
    expect([found(model, lists(2)).length, found(model, lists(15)).length]).toEqual([2, 0]);
  });

  test("passes the figures of a report, which only adds", () => {
    const A1 = [
      ["Rent", 412],
      ["Power", 133],
      ["Total", "=SUM(B1:B2)"],
      ["Commitments", 97],
    ];
    expect(found({ A1 })).toEqual([]);
  });
});

describe("duplicate-input", () => {
  const Value = { D5: ["Tax", 0.27], D6: ["Shield", "=E5*S!E21"] };

  test("finds one assumption in two places, and passes a name that stands for several", () => {
    expect(found(model, { Value })).toEqual(["warning duplicate-input S!B3 Value!E5"]);
    expect(found(model, { Value: { ...Value, D20: ["Sales tax", 0.2], D21: ["Due", "=E20*S!E20"] } })).toEqual([]);
  });

  test("finds a figure that is typed again in thousands", () => {
    const Filed = { A1: ["Shares in issue", 431207, 438519] };
    const S = (shares) => ({ ...model, A40: ["Shares (m)", shares], A41: ["Per share", "=E21/B40"] });
    expect(found(S(438.519), { Filed })).toEqual(["warning duplicate-input S!B40"]);
    expect(found(S(440), { Filed })).toEqual([]);
  });
});

describe("pasted-value", () => {
  test("finds a product in a list, and passes a figure near it", () => {
    const list = (cap) => ({
      G1: [
        ["Price", 6.3],
        ["Shares", 1170],
        ["Market value", cap],
        ["Bid", "=H3*B2+H1*H2"],
      ],
    });
    expect(found({ ...model, ...list(7371) })).toEqual(["warning pasted-value S!H3 → =H2*H1"]);
    expect(found({ ...model, ...list(7400) })).toEqual([]);
  });

  test("finds a row that is typed from the middle on, unless the rows around it change there too", () => {
    const S = {
      A1: [["Sales", 900], ["Interest"], ["Profit"]],
      ...filled("C1:F1", "=B1+10"),
      ...filled("B2:C2", "=B1/10"),
      D2: [140, 151, 163],
      ...filled("B3:F3", "=B1-B2"),
    };
    expect(found(model, { T: S })).toEqual(["warning pasted-value T!D2:F2"]);
    expect(found(model, { T: { ...S, C1: 940 } })).toEqual([]);
  });

  test("finds opening balances that are typed", () => {
    const A1 = [["Opening", 500, 380, 200, 90], ["Repaid", 120, 180, 110, 60], ["Closing"]];
    const loan = { A1, ...filled("B3:E3", "=B1-B2") };
    expect(found(loan)).toEqual(["warning pasted-value S!C1:E1 → =B3"]);
    expect(found({ ...loan, D1: 260 })).toEqual([]);
  });
});

test("embedded-constant warns of a rate that drives a row, and not of a forecast that is all written so", () => {
  const line = (row, rate) => ({
    [`A${row}`]: [`Line ${row}`, 100 * row],
    ...filled(`C${row}:E${row}`, `=B${row}*${rate}`),
  });
  expect(found(line(1, 1.04))).toEqual(["warning embedded-constant S!C1:E1"]);
  expect(found(Object.assign({}, ...[1, 3, 5, 7, 9, 11, 13].map((row) => line(row, `1.${row}7`))))).toEqual([]);
});

test("blank-reference warns of a link to where nothing is, and not to an input that is still empty", () => {
  expect(found({ ...model, A24: ["Interest", "=-B10"] })).toEqual(["warning blank-reference S!B24"]);
  expect(found({ ...model, A24: ["Interest", "=-B10"], A10: "Interest paid" })).toEqual([]);
});

test("repeated-period finds a heading in place of the next, and passes a stub period", () => {
  expect(found({ B1: ["FY25", "FY26", "FY27", "FY27", "FY29"] })).toEqual(["warning repeated-period S!E1"]);
  expect(found({ B1: ["FY25", "FY26", "FY27", "FY27", "FY28"] })).toEqual([]);
});

const prices = {
  D1: [
    ["Bolt", 3],
    ["Nut", 2],
    ["Screw", 5],
    ["Pin", 1],
  ],
};

test.each([
  ["misaligned-range", '=SUMIF(D1:D3,"Nut",E2:E4)', '=SUMIF(D1:D4,"Nut",E1:E4)'],
  ["wrong-source", "=CHOOSE(1,E1,E2,E2)", "=CHOOSE(1,E1,E2,E3)"],
  ["missed-lookup", '=IFERROR(VLOOKUP("Nut ",D1:E4,2,0),0)', '=IFERROR(VLOOKUP("Rivet",D1:E4,2,0),0)'],
  ["misapplied-rate", "=PMT(6%,48,-E3)", "=PMT(6%/12,48,-E3)"],
  ["slipped-arithmetic", "=E3-E2/E2", "=(E3-E2)/E2"],
  ["dead-branch", "=IF(E1>1,5,IF(E1>4,8,0))", "=IF(E1>4,8,IF(E1>1,5,0))"],
])("%s finds %s, and passes %s", (rule, wrong, right) => {
  const onFormula = (A9) => found({ ...prices, A9 }).filter((finding) => finding.includes("S!A9"));
  expect([onFormula(wrong), onFormula(right)]).toEqual([[`warning ${rule} S!A9`], []]);
});

const years = {
  A1: [
    ["", 2025, 2026, 2027, 2028],
    ["Sales", 80, 100, 130, 150],
    ["Costs", -50, -61, -74, -90],
  ],
};

test.each([
  ["wrong-way", "=(C2-B2)/C2", "=(C2-B2)/B2"],
  ["unsound-total", "=C2-C3", "=C2+C3"],
  ["lost-carry", "=$B4+C2", "=B4+C2"],
])("%s finds a row of %s, and passes %s", (rule, wrong, right) => {
  const row = (formula) =>
    found({ ...years, A4: ["Line", 30], ...filled("C4:E4", formula) }).filter((text) => text.includes(rule));
  expect([row(wrong), row(right)]).toEqual([[`warning ${rule} S!C4:E4`], []]);
});
