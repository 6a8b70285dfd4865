import { expect, test } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { audit } from "../../src/checks/audit.ts";
import { areasOverlap } from "../../src/formula/address.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { DECOYS, FAULTS, inheritedModel, OUTPUTS } from "../support/inherited-model.ts";
import { area, valueIn } from "../support/workbooks.ts";

const clean = recalculate(inheritedModel([]));
const faulty = recalculate(inheritedModel());
const { findings } = audit(faulty);

test("the clean model has no finding of any kind", () => {
  expect(audit(clean)).toMatchObject({ findings: [], coverage: { notScanned: [] } });
});

test.each(FAULTS)("$rule is found in $cells, among the other faults and alone", (fault) => {
  for (const report of [findings, audit(recalculate(inheritedModel([fault]))).findings]) {
    const finding = report.find(({ cells }) => cells[0] === fault.cells);
    expect(finding).toMatchObject({
      rule: fault.rule,
      label: expect.any(String),
      found: expect.any(String),
    });
    // Among the others, this fix would carry another fault's #N/A into one more period.
    const waits = report === findings && fault.rule === "period-offset";
    expect(finding).toMatchObject(
      waits ? { proof: { reason: "it gives #N/A in Model!H17" } } : { fix: expect.any(String) },
    );
    expect(finding.dependents).toBeGreaterThan(0);
  }
});

test("nothing is reported but the faults and the hidden sheet", () => {
  expect(findings.map(({ rule }) => rule).sort()).toEqual([...FAULTS.map(({ rule }) => rule), "hidden-content"].sort());
});

test.each(Object.entries(DECOYS))("%s is no fault", (_, decoy) => {
  expect(findings.flatMap(({ cells }) => cells).filter((cells) => areasOverlap(area(cells), area(decoy)))).toEqual([]);
});

test("approving the fixes gives the clean model's outputs, and leaves nothing to fix", () => {
  const mend = (snapshot) =>
    recalculate(
      applyAll(
        snapshot,
        audit(snapshot).findings.flatMap(({ edits }) => edits ?? []),
      ),
    );
  // The second scan offers the fix that had to wait for another.
  const mended = mend(mend(faulty));
  for (const output of OUTPUTS) {
    expect(valueIn(faulty, output)).not.toBeCloseTo(valueIn(clean, output), 1);
    expect(valueIn(mended, output)).toBeCloseTo(valueIn(clean, output), 6);
  }
  expect(audit(mended).findings.map(({ rule }) => rule)).toEqual(["hidden-content"]);
});

test("the audit changes nothing", () => {
  const before = structuredClone(faulty);
  audit(faulty);
  expect(faulty).toEqual(before);
});
