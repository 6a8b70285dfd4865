import { describe, expect, test } from "vitest";
import { ITERATING } from "../../support/calculated.ts";
import { examinedBuild, pastedOver } from "../../support/examinations.ts";
import { INNOCENTS, MODELS } from "../../support/wrong-builds.ts";

describe.each(Object.entries(MODELS))("%s", (_, { sheets, faults, iterate }) => {
  const examined = (later) => examinedBuild(sheets, later, iterate ? ITERATING : {});
  const right = examined({});

  test("is not objected to when it is right", () => expect(right.objections).toEqual([]));

  const known = faults.filter(([, , fault, isMissed]) => typeof fault !== "string" && !isMissed);
  test.each(known)("is objected to for a %s: %s", (_kind, _what, fault) => {
    expect(examined(fault.paste ? pastedOver(right.after, fault) : fault).objections).not.toEqual([]);
  });
});

test.each(Object.entries(INNOCENTS))("%s is not objected to", (_, sheets) => {
  expect(examinedBuild(sheets).objections).toEqual([]);
});

test.each([
  ["inputs that are not wired up yet", "dead-input", 'No formula uses "Tax rate" (Plan!B2)'],
  ["an IRR with no solution nearby", "fragile-formula", 'becomes #NUM! when "Receipts" (Bet!B2) falls by 10%'],
  ["an empty template", "unresponsive-output", '"Total" (Claim!B7) responds to no input'],
])("the Reviewer hears of %s", (name, rule, words) => {
  const expected = { rule, weight: "suspicion", message: expect.stringContaining(words) };
  expect(examinedBuild(INNOCENTS[name]).facts).toContainEqual(expect.objectContaining(expected));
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
