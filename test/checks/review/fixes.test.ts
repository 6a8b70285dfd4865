import { expect, test } from "vitest";
import { readingOf } from "../../../src/assistant/review/reader.ts";
import { recalculate } from "../../../src/calc/recalculate.ts";
import { copyOf } from "../../../src/calc/what-if/copy.ts";
import { judge } from "../../../src/checks/review/judge.ts";
import { sectionsOf } from "../../../src/checks/review/sections.ts";
import { snapshotOf } from "../../support/workbooks.ts";

const rows = [
  ["Fee", 30],
  ["Net income", "=100"],
  ["Cash", "=100"],
  ["Balance check", "=B2-B3"],
];

function judged(finding) {
  const snapshot = recalculate(snapshotOf({ S: { A1: rows } }));
  const text = JSON.stringify({ findings: [{ cells: ["S!B2"], issue: "The fee is left out.", ...finding }] });
  const { claims } = readingOf(sectionsOf(snapshot, 1000)[0], { ending: "finished", text });
  return judge(copyOf(snapshot), { findings: [], claims }).findings[0];
}

const [INCOME, CASH] = ["S!B2", "S!B3"].map((cell) => ({ cells: [cell], fix: "=100-B1" }));

test("fixes that each break a check alone are proved and priced as one", () => {
  expect(judged({ fix: "=100-B1" }).message).toContain("breaks the check");
  for (const given of [{ fixes: [INCOME, CASH] }, { fix: "=100-B1", fixes: [CASH] }]) {
    const finding = judged(given);
    expect(finding).toMatchObject({ fix: "=100-B1", fixes: [INCOME, CASH] });
    expect(finding.edits).toHaveLength(2);
    expect(finding.message).toMatch(/=100-B1 in S!B3\. The fix moves .*from 100 to 70/);
  }
});

test.each([
  [{ cells: ["Ghost!B3"], fix: "=1" }, "Ghost"],
  [{ cells: ["S!B3"], fix: "=B3+1" }, "circular"],
  [{ cells: ["S!B2"], fix: "=5" }, "two of its parts"],
  [{ fix: "=5" }, "names no cell"],
])("one bad part withholds them all, and the finding stays", (part, reason) => {
  const finding = judged({ fixes: [INCOME, part] });
  expect(finding.message).toContain(reason);
  expect(JSON.stringify(finding)).not.toContain("100-B1 in");
  expect([finding.fix, finding.fixes, finding.edits]).toEqual([undefined, undefined, undefined]);
});

test("a section says which names it uses and which loops it is in", () => {
  const snapshot = snapshotOf({
    S: {
      A1: [
        ["Interest", "=B2*Rate"],
        ["Debt", "=100+B1"],
      ],
    },
    Inputs: { A1: [[0.1]] },
  });
  const [section] = sectionsOf({ ...snapshot, names: [{ name: "Rate", formula: "=Inputs!$A$1" }] }, 10);
  expect(section.logic).toContain("Names: Rate=Inputs!$A$1→0.1\nCircular, with iteration off: S!B1:B2");
});
