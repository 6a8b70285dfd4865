import { describe, expect, test } from "vitest";
import { HOSTS } from "../hosts/hosts.ts";
import { built, editsOf, examinedBuild, examinedEdits } from "../support/examinations.ts";
import { calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { area } from "../support/workbooks.ts";

const messages = ({ fresh }) => fresh.map(({ message }) => message).join("\n");
const validation = (rule) => ({ kind: "set_validation", area: area("S!B1"), rule });
const ONE_TO_FIVE = { type: "whole", operator: "between", formulas: ["=1", "=5"] };
const HOLD = { A1: ["Hold period", 5] };
const EXIT = [["Exit price", "=1/(6-B1)"]];

test.each([
  ["counted by formulas", { C3: 0, "D3:G3": "=C3+1" }],
  ["typed", { C3: [0, 1, 2, 3, 4] }],
])("a timeline that is %s is not moved as an input", (_, timeline) => {
  const S = {
    A1: ["Price", 900],
    A3: ["Cash flows"],
    ...timeline,
    A4: ["Purchase"],
    "C4:G4": "=$B$1*(C3=0)",
    A6: ["Multiple", "=B1/SUM(C4:G4)"],
    A7: ["Last purchase", "=INDEX(C4:G4,MATCH(4,C3:G3,0))"],
  };
  const examination = examinedBuild({ S });
  expect(messages(examination)).not.toContain("S!C3");
  expect(examination.checked.join()).toContain("1 input moved");
});

describe("an input stays within its validation", () => {
  const examined = (formula, ...rules) =>
    examinedEdits(built({ S: HOLD }), [...rules.map(validation), ...editsOf({ S: { A2: ["Exit price", formula] } })]);

  test("at the end of its range", () => {
    expect(messages(examined(EXIT[0][1]))).toContain("rises by 1");
    expect(messages(examined(EXIT[0][1], ONE_TO_FIVE))).not.toContain("rises by 1");
    expect(messages(examined("=10/(B1-4)", ONE_TO_FIVE))).toContain("falls by 1");
  });

  test("by taking another item of its list", () => {
    expect(messages(examined("=1/(B1-1)", { type: "list", formulas: ['="5,1"'] }))).toContain("is 1.");
  });

  test("or is said not to have moved", () => {
    const examination = examined("=B1*3", { type: "list", formulas: ['="5"'] });
    expect(messages(examination)).toBe("");
    expect(examination.notChecked.join()).toContain('no nearby value: "Hold period" (S!B1)');
  });

  test.each(Object.keys(HOSTS))("on the %s host", async (host) => {
    const workbook = await HOSTS[host](built({ S: HOLD }));
    await workbook.apply([validation(ONE_TO_FIVE)]);
    const app = await harness({ main: [calls(write("S!A2", [...EXIT, ["Entry price", "=1/(B1-4)"]]))] }, { workbook });
    await app.ask("Add the exit price.");
    const said = JSON.stringify([app.verdict(), app.server.requests.map(({ messages }) => messages)]);
    expect(said).toContain("falls by 1");
    expect(said).not.toContain("rises by 1");
  });
});
