import { expect, test } from "vitest";
import { audit } from "../../../src/checks/audit.ts";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

test("reports where an error starts, and none of its echoes", () => {
  const { findings } = audit(calculated({ S: { A1: [40, 0, "=A1/B1"], A3: "=C1*2" }, Other: { A1: "=SUM(S!A1:C3)" } }));
  expect(findings).toMatchObject([{ rule: "error-value", severity: "error", cells: ["S!C1"], dependents: 2 }]);
  expect(findings[0].message).toContain("divides by B1");
});

test("passes a gap left for a chart with NA()", () => {
  expect(found({ A1: [0, "=IF(A1>0,A1,NA())"] })).toEqual([]);
});
