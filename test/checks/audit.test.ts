import { mapValues, pick } from "es-toolkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { copyOf } from "../../src/calc/what-if/copy.ts";
import { audit } from "../../src/checks/audit.ts";
import { Proofs } from "../../src/checks/review/proof-budget.ts";
import { positionsIn } from "../../src/formula/rect.ts";
import { apply, applyAll } from "../../src/workbook/apply.ts";
import { dismissedFindings } from "../../src/workbook/parts/stored-list.ts";
import { withSheet } from "../../src/workbook/snapshot.ts";
import { flaggedCells } from "../support/audits.ts";
import { calculated } from "../support/calculated.ts";
import { filled } from "../support/inherited-model.ts";
import { seed } from "../support/seed.ts";
import { area, setCells, snapshotOf } from "../support/workbooks.ts";

test("ranks by severity, then by how much depends on the cells, where no fix moves an output", () => {
  const S = { A1: [0, "=1/A1"], A3: [0, "=2/A3", "=B3+1"], A5: [9, "=A5*1.37"], A7: [9, "=A7*2.61", "=B7+1"] };
  const { findings } = audit(calculated({ S }));
  const keys = findings.map(({ severity, dependents }) => [["error", "warning", "note"].indexOf(severity), dependents]);
  expect(keys).toEqual(keys.toSorted((a, b) => a[0] - b[0] || b[1] - a[1]));
  expect(findings.map(({ cells }) => cells[0])).toEqual(["S!B3", "S!B1", "S!B7", "S!B5"]);
});

test("an id survives inserted rows and changed inputs, and another fault has another", () => {
  const idsWith = (row, cost, more = {}) =>
    audit(calculated({ S: { [`A${row}`]: ["Unit cost", cost, 0, `=B${row}/C${row}`], ...more } })).findings.map(
      ({ id }) => id,
    );
  const [id] = idsWith(1, 40);
  expect(idsWith(5, 55)).toEqual([id]);
  expect(idsWith(5, 40, { A1: ["Margin", 7, 0, "=B1/C1"] })).toEqual(
    expect.arrayContaining([id, expect.not.stringMatching(id)]),
  );
});

const dismissing = (snapshot, cells) => {
  const { id } = audit(snapshot).findings.find((finding) => finding.cells[0] === cells);
  return apply(snapshot, dismissedFindings.write(snapshot, [id]));
};
const placesIn = (snapshot) =>
  mapValues(pick(audit(snapshot), ["findings", "dismissed"]), (list) =>
    list.map(({ rule, cells }) => `${rule} ${cells}`),
  );

test.each([
  ["S!D1", "S!D3"],
  ["S!D3", "S!D1"],
])("a dismissal of %s stays with it when its twin is fixed", (dismissed, twin) => {
  const row = (at) => ["Unit cost", 40, 0, `=B${at}/C${at}`];
  const snapshot = dismissing(calculated({ S: { A1: row(1), A3: row(3) } }), dismissed);
  const fixing = (cell) => recalculate(apply(snapshot, setCells(cell, [["=1"]])));
  expect(placesIn(fixing(twin))).toEqual({ findings: [], dismissed: [`error-value ${dismissed}`] });
  expect(placesIn(fixing(dismissed))).toEqual({ findings: [`error-value ${twin}`], dismissed: [] });
});

test("a dismissal stays with a typed total that another rule finds once the total above it is fixed", () => {
  const rows = [
    ["Rent", 4017, 4263, 4391],
    ["Staff", 9052, 9518, 9877],
    ["Total", 13069, 13781, 14268],
    [],
    ["Cash", 1213, 1377, 1495],
    ["Stock", 2841, 2966, 3172],
    ["Total", 4054, 4343, 4667],
  ];
  const snapshot = dismissing(calculated({ S: { A1: rows, F9: ["=B3+B7", "=C3+C7", "=D3+D7", "=B3*2"] } }), "S!B7:D7");
  expect(placesIn(snapshot).dismissed).toEqual(["pasted-total S!B7:D7"]);
  const fixed = recalculate(applyAll(snapshot, audit(snapshot).findings[0].edits));
  expect(placesIn(fixed)).toEqual({ findings: [], dismissed: ["typed-number S!B7:D7"] });
});

test("a fix that fails its proof is withheld, and its finding stays", () => {
  const S = { A1: ["Units", 10, 12, 0, 15, 18], A2: "Per unit", ...filled("B2:F2", "=470/B1*B1"), D2: 12 };
  const finding = audit(calculated({ S })).findings.find(({ rule }) => rule === "typed-number");
  expect(finding.message).toContain("withheld, since it gives #DIV/0! in S!D2");
  expect(Object.keys(finding)).not.toContain("fix");
  expect(Object.keys(finding)).not.toContain("edits");
});

test("a fix that the budget leaves untried is withheld, and counted", () => {
  const copy = copyOf(calculated({ S: { A1: [1, "=A1*2"] } }));
  const proofs = new Proofs(copy, 30, {});
  const proved = [2, 3].map((value) => proofs.of([setCells("S!A1", [[value]])], 1).proved);
  expect(proved).toEqual([true, false]);
  expect(proofs.gaps()).toEqual([expect.stringMatching(/withheld, past the budget of 30 cell evaluations: 1/)]);
});

test("says what was not scanned", () => {
  const cells = {
    A1: "=1+1",
    A2: { formula: "=FOO()", value: 3, uncalculated: "FOO is unknown" },
    A3: { formula: '=INDIRECT("A1")', value: 2 },
  };
  const snapshot = snapshotOf({ S: cells }, { unread: [{ area: area("S!A900:C999"), reason: "too large" }] });
  const { coverage } = audit(withSheet(snapshot, { ...snapshot.sheets[0], formatsRead: [] }));
  expect(coverage).toEqual({
    sheets: 1,
    cells: 3,
    formulas: 3,
    notScanned: [/A900:C999: too large/, /A2: FOO is unknown/, /INDIRECT.*A3/, /Colours.* S\./].map((gap) =>
      expect.stringMatching(gap),
    ),
  });
});

test("reports progress from 0 to 1", () => {
  const fractions = [];
  audit(calculated({ S: { A1: 1 } }), { onProgress: (fraction) => fractions.push(fraction) });
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect([fractions[0], fractions.at(-1)]).toEqual([0, 1]);
});

test("stops tracing dependents at its budget, and says so", () => {
  const faults = Object.fromEntries(Array.from({ length: 400 }, (_, row) => [`B${2 * row + 1}`, `=A1*${row + 0.37}`]));
  const { findings, coverage } = audit(
    snapshotOf({ S: { A1: 2, ...faults, C1: "=MAX(B:B)", ...filled("C2:C1000", "=C1") } }),
  );
  expect(findings[0].dependents).toBe(1000);
  expect(findings.every(({ dependents }) => dependents > 0)).toBe(true);
  expect(coverage.notScanned).toContainEqual(expect.stringContaining("lower bound"));
});

test("reads a formula of two thousand terms", () => {
  const { coverage } = audit(
    snapshotOf({ S: { A1: 2, A3: { formula: `=${Array(2000).fill("A1").join("+")}`, value: 4000 } } }),
  );
  expect(coverage.notScanned).toEqual([]);
});

test("on any sheet every rule finishes, ids are distinct, and no cell has two errors or warnings", () => {
  const reference = fc.constantFrom("A1", "B2", "$C$1", "C3", "D2", "A1:A4", "B1:E1", "B:B", "#REF!", "Gone", "7.5");
  const formula = fc
    .tuple(
      fc.constantFrom(
        "=_+_",
        "=SUM(_)-_",
        "=_/_",
        "=IFERROR(_*_,0)",
        "=VLOOKUP(_,_,2)",
        '=IF(_=_,"OK","ERROR")',
        "=_(_",
      ),
      reference,
      reference,
    )
    .map(([shape, a, b]) => ({ formula: shape.replace("_", () => a).replace("_", () => b), value: 3 }));
  const entry = fc.oneof(
    formula,
    fc.constantFrom(null, 0, 3, 6, 2025, 4100, "12", "Total", "Check", { error: "#N/A" }),
  );
  const grid = fc.array(fc.array(entry, { minLength: 5, maxLength: 5 }), { minLength: 5, maxLength: 5 });
  fc.assert(
    fc.property(grid, (rows) => {
      const report = audit(snapshotOf({ S: { A1: rows } }));
      const areas = report.findings.flatMap(({ severity, cells }) => (severity === "note" ? [] : cells.map(area)));
      expect(report.coverage.notScanned.filter((gap) => gap.startsWith("The rule"))).toEqual([]);
      expect(new Set(report.findings.map(({ id }) => id)).size).toBe(report.findings.length);
      expect(areas.flatMap((each) => [...positionsIn(each)])).toHaveLength(flaggedCells(report).size);
    }),
    { seed: seed(4), numRuns: 100 },
  );
});
