import { describe, expect, test } from "vitest";
import { examinedBuild, examinedModel, pastedOver } from "../support/examinations.ts";
import { OBJECTIONS } from "../support/wrong-builds/objections.ts";
import { INNOCENTS, MODELS } from "../support/wrong-builds.ts";

describe.each(Object.entries(MODELS))("%s", (name, model) => {
  const examined = (later) => examinedModel(model, later);
  const right = examined({});

  test("is not objected to when it is right", () => expect(right.objections).toEqual([]));

  const known = model.faults.filter(([, , fault, isMissed]) => typeof fault !== "string" && !isMissed);
  test.each(known)("is objected to for a %s: %s", (kind, what, fault) => {
    const { objections } = examined(fault.paste ? pastedOver(right.after, fault) : fault);
    expect(objections.map(({ rule, cells }) => `${rule} ${cells}`)).toContain(OBJECTIONS[name][`${kind}: ${what}`]);
  });
});

test.each(Object.entries(INNOCENTS))("%s is not objected to", (_, sheets) => {
  expect(examinedBuild(sheets).objections).toEqual([]);
});

test.each([
  ["a sum checked against its parts", "vacuous-check", 'only repeats the formula of "Total" (Sum!B4)'],
  ["an IRR with no solution nearby", "fragile-formula", 'becomes #NUM! when "Receipts" (Bet!B2) falls by 10%'],
  ["an empty template", "unresponsive-output", '"Total" (Claim!B7) responds to no input'],
])("the Reviewer hears of %s", (name, rule, words) => {
  const expected = { rule, severity: "note", message: expect.stringContaining(words) };
  expect(examinedBuild(INNOCENTS[name]).findings).toContainEqual(expect.objectContaining(expected));
});

test("a check that holds by luck is broken by moving an input", () => {
  const { sheets } = MODELS["small balance sheet"];
  const { objections } = examinedBuild(sheets, { Books: { "C10:E10": "=B10+C8-(C11-B11)" } });
  expect(objections).toMatchObject([
    {
      rule: "fragile-check",
      message: expect.stringContaining('is out by 30 when "Dividend per year" (Books!B4) is 10'),
    },
  ]);
});

test("a branch that cannot work is found by moving an input into it", () => {
  const sheets = {
    S: {
      A1: [
        ["Sales", 95],
        ["Threshold", 100],
        ["Bonus", "=IF(B1>B2,(B1-B2)*A2,0)"],
      ],
    },
  };
  expect(examinedBuild(sheets).objections).toMatchObject([{ rule: "fragile-formula", cells: ["S!B3"] }]);
});

describe("a new input that nothing uses", () => {
  const inputs = {
    A1: [
      ["Units", 540],
      ["Price", 20],
      ["Wastage", 0.03],
    ],
  };
  const revenue = { A5: ["Revenue", "=B1*B2"] };

  test("needs a reason when the work also wrote calculations", () => {
    expect(examinedBuild({ S: { ...inputs, ...revenue } }).objections).toMatchObject([
      { rule: "dead-input", severity: "warning", cells: ["S!B3"] },
    ]);
  });

  test("needs a reason when the inputs stand side by side", () => {
    const S = {
      A1: [
        ["Units", "Price", "Wastage"],
        [540, 20, 0.03],
      ],
      A5: ["Revenue", "=A2*B2"],
    };
    expect(examinedBuild({ S }).objections).toMatchObject([{ rule: "dead-input", cells: ["S!C2"] }]);
  });

  test("needs a reason when it is a line of a timeline", () => {
    const S = {
      A1: [
        ["", "FY26", "FY27"],
        ["Units", 540, 610],
        ["Price", 20, 21],
        ["Returns", 14, 19],
        ["Revenue", "=B2*B3", "=C2*C3"],
      ],
    };
    expect(examinedBuild({ S }).objections).toMatchObject([{ rule: "dead-input", cells: ["S!B4:C4"] }]);
  });

  test.each([
    ["the work only enters inputs", inputs],
    ["it is a calendar year", { ...inputs, ...revenue, A3: ["Entry year", 2026] }],
    ["it is noted as a memo", { ...inputs, ...revenue, C3: "For information" }],
    [
      "it is one of a list of data",
      {
        A1: inputs.A1.slice(0, 2),
        ...revenue,
        D1: [
          ["Leeds", 42],
          ["York", 31],
          ["Hull", 27],
          ["Bath", 51],
        ],
      },
    ],
  ])("is let be when %s", (_, S) => expect(examinedBuild({ S }).objections).toEqual([]));
});

test.each([
  ["number-as-text", ["Tax", "97.5", "102.25"]],
  ["masked-error", ["Margin", "=IFERROR(B3/B9,0)", "=IFERROR(C3/C9,0)"]],
])("a new row is objected to for a %s that nothing shows yet", (rule, row) => {
  const existing = {
    S: {
      A1: [
        ["", "FY26", "FY27"],
        ["Sales", 900, 950],
        ["Profit", 390, 409],
      ],
    },
  };
  const { objections } = examinedModel({ existing, sheets: { S: { A4: row } } });
  expect(objections).toMatchObject([{ rule, cells: ["S!B4:C4"] }]);
});
