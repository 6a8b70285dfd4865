import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { apply, applyAll } from "../../src/workbook/apply.ts";
import { SheetDraft } from "../../src/workbook/cells.ts";
import { SET_CELLS } from "../../src/workbook/edits/cells.ts";
import { Transaction } from "../../src/workbook/transaction.ts";
import { validate } from "../../src/workbook/validate.ts";
import { editsFrom, furnishedWorkbook, inOrder, recipes } from "../support/arbitrary-edits.ts";
import { ledger } from "../support/large-models.ts";
import { seed } from "../support/seed.ts";
import { harness } from "../support/test-harness.ts";
import { area, setCells, snapshotOf } from "../support/workbooks.ts";

test("a batch gives what its edits give one by one, and leaves the snapshot before it as it was", () => {
  const property = fc.property(
    recipes(["set_cells", "format", "set_lines", "set_column_width", "insert_lines"], 12),
    (drawn) => {
      const start = furnishedWorkbook();
      const edits = editsFrom(start, drawn);
      const transaction = new Transaction(start, edits);
      expect(inOrder(transaction.after)).toEqual(inOrder(edits.reduce(apply, start)));
      expect(inOrder(applyAll(transaction.after, transaction.inverse))).toEqual(inOrder(start));
      expect(start).toEqual(furnishedWorkbook());
    },
  );
  fc.assert(property, { seed: seed(11), numRuns: 100 });
});

test("an edit is judged on the array that an earlier one of its batch enters or replaces", () => {
  const array = { formula: "={1;2}", mode: "array", span: { rows: 2, columns: 1 } };
  const entering = { kind: "set_cells", area: area("S!A1"), cells: [[array]] };
  const [empty, part] = [snapshotOf({ S: {} }), setCells("S!A2", [[5]])];
  expect(() => validate(new Transaction(empty, [entering, part]))).toThrow("A1:A2 is an array formula");
  expect(() => validate(new Transaction(apply(empty, entering), [setCells("S!A1", [[1], [2]]), part]))).not.toThrow();
});

test("a one-cell write and its inverse are applied at most 6 times, from the call to the journal", async () => {
  const app = await harness();
  const applied = vi.spyOn(SET_CELLS, "apply");
  const patch = SET_CELLS.patch;
  const patched = vi.fn((run, draft) => run(draft));
  vi.spyOn(SET_CELLS, "patch").mockImplementation(
    (...given) =>
      (draft) =>
        patched(patch(...given), draft),
  );
  expect(await app.tool("write_range", { range: "Model!B2", cells: [["=C2/2"]] })).toMatchObject({ status: "done" });
  expect(await app.value("Model!B4")).toBe(0);
  const times = applied.mock.calls.length + patched.mock.calls.length;
  expect(times).toBeGreaterThan(0);
  expect(times).toBeLessThanOrEqual(6);
});

test.each([
  ["edit_cells", (rows) => ({ action: "sort", range: `Ledger!A1:H${rows + 1}`, header: true, by: ["Price"] })],
  ["edit_cells", (rows) => ({ action: "filter", range: `Ledger!A1:H${rows + 1}`, by: ["Side"], values: ["Buy"] })],
  ["run_script", (rows) => ({ code: `for (let row = 2; row < ${rows}; row += 2) write("Ledger!F" + row, [[0.1]])` })],
])("%s and its undo copy the sheet about as often for ten times the rows (%#)", async (tool, inputFor) => {
  const copies = vi.spyOn(SheetDraft.prototype, "finish");
  const copiesFor = async (rows) => {
    const app = await harness({}, { snapshot: recalculate(ledger(rows)) });
    copies.mockClear();
    expect((await app.tool(tool, inputFor(rows))).text).toMatch(/^Applied/);
    expect((await app.tool("undo")).status).toBe("done");
    return copies.mock.calls.length;
  };
  expect(await copiesFor(200)).toBeLessThan(1.5 * (await copiesFor(20)));
});
