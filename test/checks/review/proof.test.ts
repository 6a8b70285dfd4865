import { expect, test } from "vitest";
import { recalculate } from "../../../src/calc/recalculate.ts";
import { copyOf } from "../../../src/calc/what-if/copy.ts";
import { audit } from "../../../src/checks/audit.ts";
import { judge } from "../../../src/checks/review/judge.ts";
import { proveFix } from "../../../src/checks/review/proof.ts";
import { sectionsOf } from "../../../src/checks/review/sections.ts";
import { claim, misreadModel, TAX_ADDED } from "../../support/reviews.ts";
import { setCells, snapshotOf } from "../../support/workbooks.ts";

const prove = (snapshot, address, content) => proveFix(copyOf(snapshot), [setCells(address, [[content]])]);
const book = (rows, rest) => recalculate(snapshotOf({ S: { A1: rows } }, rest));
const judged = (snapshot, claims, findings = audit(snapshot).findings) =>
  judge(copyOf(snapshot), { findings, claims: claims.map((one) => ({ ...one, section: { name: "S", areas: [] } })) });

test("a result with no label is priced", () => {
  expect(prove(book([[10], [4], ["=A1+A2"], ["=A3*3"]]), "S!A3", "=A1-A2")).toMatchObject({
    movesKeyOutput: true,
    moves: [{ cell: "S!A4", before: "42", after: "18" }],
  });
});

test("a protected sheet's fix is priced all the same", () => {
  const open = misreadModel();
  const locked = { ...open, sheets: open.sheets.map((sheet) => ({ ...sheet, protected: true })) };
  expect(prove(locked, "Model!E6", "=E4-E5").moves).toContainEqual(
    expect.objectContaining({ before: "650", after: "390" }),
  );
});

test("with iteration on, a period may join its row's loop, and no other loop may be made", () => {
  const rows = [
    ["Interest", "=B2*0.1", 11],
    ["Debt", "=100+B1", "=100+C1"],
    ["Fee", "=B2*0.01"],
  ];
  const iterating = book(rows, { calculation: { ...snapshotOf({}).calculation, iterate: true } });
  expect(prove(iterating, "S!C1", "=C2*0.1").proved).toBe(true);
  expect(prove(iterating, "S!B3", "=B2*0.01+B3*0.1").reason).toContain("circular reference through S!B3");
});

test("a rule's fix is withheld like a model's, with the audit's price for it", () => {
  const snapshot = misreadModel();
  const [finding] = audit(snapshot).findings;
  const harmful = { ...finding, proof: undefined, fix: "=D4", edits: [setCells("Model!D3", [["=D4"]])] };
  const [withheld] = judged(snapshot, [], [harmful]).findings;
  expect(withheld).toMatchObject({ foundBy: ["code"], proof: { proved: false } });
  expect([withheld.fix, withheld.edits]).toEqual([undefined, undefined]);
  expect(withheld.message).not.toContain("The fix moves");
});

test("what both found is one finding, and the larger effect comes first whatever its severity", () => {
  const twin = claim("Model!D3", "=D2 * Inputs!$B$1", { issue: "Costs are typed." });
  const tax = { ...TAX_ADDED, severity: "warning" };
  const { findings, joint } = judged(misreadModel(), [twin, tax, tax]);
  expect(findings.map(({ cells, foundBy }) => [cells[0], foundBy])).toEqual([
    ["Model!B6:E6", ["model"]],
    ["Model!D3", ["code", "model"]],
  ]);
  expect(findings[1].message).toMatch(/Costs are typed\. The fix moves/);
  expect(joint.fixes).toBe(2);
});

test("a cause comes before the failing check that its fix clears", () => {
  const snapshot = book([
    ["Sources", 100],
    ["Debt", 60],
    ["Equity", "=B1+B2"],
    ["Check", '=IF(ABS(B2+B3-B1)<0.01,"OK","ERROR")'],
  ]);
  const [cause, symptom] = judged(snapshot, [claim("S!B3", "=B1-B2", { severity: "warning" })]).findings;
  expect(cause.cells).toEqual(["S!B3"]);
  expect(symptom).toMatchObject({ rule: "failing-check", causedBy: cause.id });
});

test("a fix is not filled over an input that is cited beside it", () => {
  const [{ edits, issue }] = judged(
    misreadModel(),
    [{ ...TAX_ADDED, cells: ["Model!B6:E6", "Inputs!B2"] }],
    [],
  ).findings;
  expect(edits).toHaveLength(1);
  expect(issue).toContain("The fix is for Model!B6:E6 only.");
});

test("sections cover a long sheet once, and are cut between its blocks", () => {
  const block = (at) => [[`Input ${at}`, at], [`Twice ${at}`, `=B${3 * at + 1}*2`], []];
  const sections = sectionsOf(book(Array.from({ length: 12 }, (_, at) => block(at)).flat()), 300);
  const areas = sections.flatMap((section) => section.areas);
  expect(areas.length).toBeGreaterThan(2);
  expect(areas.map(({ top }) => top)).toEqual([0, ...areas.slice(0, -1).map(({ bottom }) => bottom + 1)]);
  expect(areas.filter(({ top }) => top % 3 !== 0)).toEqual([]);
  expect(sections.flatMap(({ logic }) => logic.match(/Twice \d+ =/g))).toHaveLength(12);
});

test("a move that the cell's format rounds away is shown in full", () => {
  const { moves } = prove(book([[100.001], ["=A1"], ["=A2*2"]]), "S!A2", "=A1+0.001");
  expect(moves).toMatchObject([{ before: "200.002", after: "200.004" }]);
});

test("a fix that would count a line twice is withheld", () => {
  const A1 = [
    ["Rent", 41],
    ["Power", 13],
    ["Premises", "=B1+B2"],
    ["Wages", 90],
    ["Total", "=B3"],
  ];
  const proofOf = (formula) => prove(book(A1), "S!B5", formula);
  expect(proofOf("=SUM(B1:B4)")).toEqual({ proved: false, reason: "it counts S!B1 twice" });
  expect(proofOf("=B3+B4").proved).toBe(true);
});
