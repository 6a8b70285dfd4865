import { describe, expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";
import { snapshotOf } from "../../support/workbooks.ts";

const found = (S, noteRule = "") => findingsIn(calculated({ S }), noteRule);

const lines = {
  A1: [
    ["", 2024, 2025, 2026, 2027, 2028, 2029],
    ["Plant", 910, 1030, 1150, 1240, 1300, 1420],
    ["Stock", 53, 68, 64, 71, 75, 90],
    ["Debtors", 31, 37, 49, 40, 58, 55],
    ["Rate", 0.05, 0.06, 0.06, 0.07, 0.07, 0.08],
  ],
};

describe("drifted-reference", () => {
  test.each([
    ["=AVERAGE(C2+C3,B2+B4)", "=AVERAGE(C2+C3,B2+B3)"],
    ["=C3/B4-1", "=C3/B4"],
    ["=(C2+C3)-(B2+B4)", "=(C2+C3)-(B2+B3)"],
  ])("finds %s, and passes %s", (wrong, right) => {
    expect(found({ ...lines, ...filled("C7:G7", wrong) })).toEqual(["warning drifted-reference S!C7:G7"]);
    expect(found({ ...lines, ...filled("C7:G7", right) })).toEqual([]);
  });

  test("finds half a row that is held on its first rate, and passes one whose periods have no rate of their own", () => {
    const interest = { ...lines, ...filled("B7:D7", "=B2*B5"), ...filled("E7:G7", "=E2*$E5") };
    expect(found(interest)).toEqual(["warning drifted-reference S!E7:G7 → =E2*E5"]);
    expect(found({ ...interest, F5: ["n/a", "n/a"] })).toEqual([]);
  });
});

test("flipped-sign finds a row whose halves disagree, and does not say which is right", () => {
  expect(found({ ...lines, ...filled("B7:D7", "=B3-B4"), ...filled("E7:G7", "=E4-E3") })).toEqual([
    "warning flipped-sign S!B7:D7 S!E7:G7",
  ]);
});

test.each([
  ["=(F2/B2)^(1/5)-1", ["warning period-count S!B9"]],
  ["=RRI(5,B2,F2)", ["warning period-count S!B9"]],
  ["=(F2/B2)^(1/4)-1", []],
  ["=(F2/F3)^(1/5)-1", []],
])("period-count, for %s", (B9, findings) => {
  expect(found({ ...lines, B9 })).toEqual(findings);
});

describe("missing-formula", () => {
  const around = { ...lines, ...filled("B7:G7", "=B2*B5"), ...filled("B9:G9", "=B4*B5") };

  test("finds a gap, and a last period", () => {
    const gapped = { ...around, ...filled("B8:D8", "=B3*B5"), ...filled("F8:G8", "=F3*F5") };
    expect(found(gapped)).toEqual(["warning missing-formula S!E8 → =E3*E5"]);
    expect(found({ ...around, ...filled("B8:F8", "=B3*B5") })).toEqual(["warning missing-formula S!G8 → =G3*G5"]);
  });

  test("passes a row that has run its term, and one that looks a period ahead", () => {
    expect(found({ ...around, ...filled("B8:D8", "=B3*B5") })).toEqual([]);
    expect(found({ ...around, ...filled("B8:F8", "=C3*B5") })).toEqual([]);
  });
});

describe("negative-balance", () => {
  const roll = (label, opening) => ({
    A1: [["Opening", opening], ["Out", 40, 50, 30, 10], [label]],
    ...filled("C1:E1", "=B3"),
    ...filled("B3:E3", "=B1-B2"),
  });

  test.each([
    ["Closing stock", 100, ["warning negative-balance S!D3:E3"]],
    ["Endbestand", 100, ["note negative-balance S!D3:E3"]],
    ["Closing stock", 130, []],
  ])("%s from %s", (label, opening, findings) => {
    expect(found(roll(label, opening), "negative-balance")).toEqual(findings);
  });
});

test("partial-sensitivity finds a data table over one of a row of equal rates, and passes a row that follows it", () => {
  const table = { formula: "=TABLE(,B1)", value: 1, mode: "data-table", span: { rows: 2, columns: 1 } };
  const audited = (rates) => {
    const S = {
      A1: ["Growth", 0.07, ...rates],
      B2: { formula: "=B1*C1*D1", value: 1 },
      A6: [[0.06], [0.08]],
      B6: table,
    };
    return findingsIn(snapshotOf({ S })).filter((finding) => finding.includes("partial-sensitivity"));
  };
  expect(audited([0.07, 0.07])).toEqual(["warning partial-sensitivity S!B6:B7"]);
  expect(audited(["=B1", "=C1"].map((formula) => ({ formula, value: 0.07 })))).toEqual([]);
});

test("partial-sensitivity finds a table whose axis follows its input, or whose input nothing reads", () => {
  const audited = (changes) => {
    const S = {
      A1: [
        ["Price", 20],
        ["Units", 5],
        ["Sales", { formula: "=B1*B2", value: 100 }],
      ],
      A6: [[{ formula: "=B3", value: 100 }, 20, 25], [5], [6]],
      B7: { formula: "=TABLE(B1,B2)", value: 100, mode: "data-table", span: { rows: 2, columns: 2 } },
      ...changes,
    };
    return findingsIn(snapshotOf({ S })).filter((finding) => finding.includes("partial-sensitivity"));
  };
  expect(audited({})).toEqual([]);
  expect(audited({ B6: { formula: "=B1", value: 20 } })).toEqual(["warning partial-sensitivity S!B6:C6 S!B7:C8"]);
  expect(audited({ B3: { formula: "=B1*5", value: 100 } })).toEqual(["warning partial-sensitivity S!B7:C8"]);
});

test("plug finds a round amount added to a reported figure, and passes two reported lines", () => {
  const revenue = (C1) => found({ A1: ["Revenue", 271349, C1, 296115], ...filled("B2:D2", "=B1/2") });
  expect([revenue("=244817+30000"), revenue("=244817+30462")]).toEqual([["warning plug S!C1"], []]);
});

test("double-count finds a line that is taken off twice", () => {
  expect(found({ ...lines, ...filled("B7:G7", "=B2-B3-B4"), ...filled("B8:G8", "=B7-B4") })).toEqual([
    "warning double-count S!B8:G8",
  ]);
});

test("a first period that opens with a line of its own schedule is found", () => {
  const stock = { A1: [["Opening", 0], ["Bought", 50, 20, 30, 10, 40], ["Sold", 5, 9, 8, 7, 6], ["Closing"]] };
  expect(found({ ...stock, ...filled("C1:F1", "=B4"), ...filled("B4:F4", "=B1+B2-B3"), C1: "=B2" })).toEqual([
    "warning inconsistent-formula S!C1 → =B4",
  ]);
});

describe("what no auditor would raise is a note, and has no fix that does harm", () => {
  test("a purchase in a row that carries a level forward", () => {
    const plant = { A1: ["Plant", 500], A9: ["Van", 75], ...filled("C1:H1", "=B1"), E1: "=D1+$B$9" };
    expect(found(plant, "inconsistent-formula")).toEqual(["note inconsistent-formula S!E1"]);
  });

  test("a base year that is near what the forecast's ratio gives", () => {
    const S = {
      A1: [["Sales", 3850], ["Costs", -1230], ["Rent", -890], ["Profit"], ["Share", -0.32, -0.3, -0.3, -0.3]],
      ...filled("C1:E1", "=B1*11/10"),
      ...filled("C2:E2", "=C1*C5"),
      ...filled("C3:E3", "=B3-10"),
      ...filled("B4:E4", "=SUM(B1:B3)"),
    };
    expect(found(S, "typed-number")).toEqual(["note typed-number S!B2"]);
  });

  test("a filed statement's totals, unless they do not add up", () => {
    const filed = (total) => ({
      Filed: {
        A1: [
          ["Rent", 412, 437, 451],
          ["Power", 133, 158, 149],
          ["Total", 545, 595, total],
        ],
      },
      S: { A1: "=Filed!D3*2" },
    });
    expect(findingsIn(calculated(filed(600)))).toEqual([]);
    expect(findingsIn(calculated(filed(620)))).toEqual(["warning pasted-total Filed!B3:D3 → =SUM(B1:B2)"]);
  });

  test("a period's length is never changed", () => {
    const dates = (...serials) => serials.map((value) => ({ value, style: { numberFormat: "yyyy-mm-dd" } }));
    const S = {
      A1: [
        ["Start", ...dates(46100, 46388, 46753, 47119)],
        ["End", ...dates(46387, 46752, 47118, 47483)],
      ],
    };
    expect(found({ ...S, ...filled("B3:E3", "=B2-B1+1"), B3: "=B2-B1-1" })).toEqual(["warning flipped-sign S!B3"]);
  });
});
