import { expect, test } from "vitest";
import { createExaminer } from "../../src/checks/create-examiner.ts";
import { apply } from "../../src/workbook/apply.ts";
import { dismissedFindings } from "../../src/workbook/parts/stored-list.ts";
import { ITERATING } from "../support/calculated.ts";
import { built, editsOf } from "../support/examinations.ts";
import { FAULTS, inheritedModel } from "../support/inherited-model.ts";
import { withPins } from "../support/pins.ts";
import { THREE_STATEMENTS } from "../support/reference-models.ts";
import { area, setCells, snapshotOf, valueIn } from "../support/workbooks.ts";

const examiner = createExaminer();
const model = built(THREE_STATEMENTS.sheets, ITERATING);
const labelsOf = ({ outputs }) => outputs.map(({ label }) => label);

test("the key outputs are those that a modeller would name, in their last period", async () => {
  const effect = await examiner.effect(model, [setCells("Inputs!B3", [[0.1]])]);
  expect(labelsOf(effect).slice(0, 3)).toEqual(["Net income, Year 5", "EBITDA, Year 5", "Cash, Year 5"]);
  expect(effect.outputs[0]).toMatchObject({ before: "139.81", pinned: false });
  expect(effect).toMatchObject({ newErrors: [], failingChecks: [], unpredictable: [] });
  expect(effect.moved).toBeGreaterThan(80);
});

test("a change to one period shows that period", async () => {
  const effect = await examiner.effect(model, [setCells("Model!D4", [[300]])]);
  expect(labelsOf(effect)).toContain("EBITDA, Year 2");
});

test("a pinned cell comes first, moved or not", async () => {
  const pinned = withPins(model, "Model!G29", "#REF!");
  const { outputs } = await examiner.effect(pinned, [setCells("Inputs!B3", [[0.1]])]);
  expect(outputs[0]).toEqual({
    cell: "Model!G29",
    label: "Term loan, Year 5",
    before: "200",
    after: "200",
    pinned: true,
  });
});

test("a card that builds a section shows its results, its errors and its own failing check", async () => {
  const entries = {
    A1: [
      ["Assets", 10],
      ["Claims", 9],
      ["Balance check", "=B1-B2"],
      ["Net income", "=B1*2"],
      ["Ratio", "=B1/0"],
    ],
  };
  const effect = await examiner.effect(model, [{ kind: "add_sheet", sheet: "New" }, ...editsOf({ New: entries })]);
  expect(effect).toMatchObject({
    moved: 0,
    outputs: [{ label: "Net income", before: "", after: "20" }],
    newErrors: [{ cells: "New!B5", error: "#DIV/0!" }],
    failingChecks: [{ cell: "New!B3" }],
  });
});

test("what follows a result that cannot be reproduced has no figure", async () => {
  const snapshot = snapshotOf({
    S: {
      A1: [
        ["Rate", 2],
        ["Price", { formula: "=B1*10", value: 21 }],
        ["NPV", { formula: "=B2+1", value: 22 }],
      ],
    },
  });
  const effect = await examiner.effect(snapshot, [setCells("S!B1", [[3]])]);
  expect(effect.outputs).toEqual([{ cell: "S!B3", label: "NPV", before: "22", pinned: false }]);
  expect(effect.unpredictable.map(({ cells }) => cells)).toEqual(["S!B2", "S!B3"]);
});

test("deleting a row shows the outputs at their new addresses, with their old values", async () => {
  const before = built({
    S: {
      A1: [
        ["Sales", 10],
        ["Grants", 4],
        ["Fees", 1],
        ["Net income", "=SUM(B1:B3)"],
      ],
    },
  });
  const effect = await examiner.effect(before, [{ kind: "delete_lines", sheet: "S", axis: "rows", first: 1, last: 1 }]);
  expect(effect.outputs).toEqual([{ cell: "S!B3", label: "Net income", before: "15", after: "11", pinned: false }]);
});

test("an inherited model's findings say what their fixes move, the furthest first", async () => {
  const { findings } = await examiner.audit(inheritedModel(), { host: "local" });
  const fixable = findings.filter(({ edits }) => edits?.length);
  expect(fixable.length).toBeGreaterThanOrEqual(FAULTS.length - 1);
  for (const { message } of fixable) expect(message).toMatch(/The fix moves .* from .* to |It moves no (key )?output/);
  expect(fixable.find(({ severity }) => severity === "warning").rule).toBe("wrong-scale");
  expect(fixable.find(({ rule }) => rule === "embedded-constant").message).toMatch(/moves no (key )?output/);
});

test("dismissed findings are set apart", async () => {
  const snapshot = inheritedModel();
  const [first] = (await examiner.audit(snapshot, { host: "local" })).findings;
  const report = await examiner.audit(apply(snapshot, dismissedFindings.write(snapshot, [first.id])));
  expect(report.dismissed).toEqual([first]);
  expect(report.findings).not.toContainEqual(first);
});

test("missing values are filled in only where they are asked for", async () => {
  const filled = await examiner.withMissingValues(snapshotOf({ S: { A1: [2, "=A1*2", "=B1*2"] } }), [area("S!C1")]);
  expect([valueIn(filled, "S!B1"), valueIn(filled, "S!C1")]).toEqual([null, 8]);
});
