import fc from "fast-check";
import { expect, test } from "vitest";
import { requireUnlocked } from "../../src/agent/gate/locks.ts";
import { locking } from "../../src/analysis/locks/edits.ts";
import { placedLocks } from "../../src/analysis/saved/locks.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { createExaminer } from "../../src/checks/create-examiner.ts";
import { intersection, positionsIn } from "../../src/formula/rect.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { cellAt, styleAt } from "../../src/workbook/cells.ts";
import { Locked } from "../../src/workbook/errors.ts";
import { followCell } from "../../src/workbook/moves.ts";
import { findSheet } from "../../src/workbook/snapshot.ts";
import { Transaction } from "../../src/workbook/transaction.ts";
import { editsFrom, furnishedWorkbook, recipes, rect } from "../support/arbitrary-edits.ts";
import { seed } from "../support/seed.ts";

const RANGES = ["Model!B2:C4", "Model!D:D", "Model!4:4", "Model!B6:C6", "'My data'!B2:C3", "'My data'!E5", "Last"];

/** What a reader would see of a cell, but for the addresses in its formula, which may follow their cells. */
function lookOf(snapshot, { sheet: name, row, column }, withResults) {
  const sheet = findSheet(snapshot, name);
  const { formula, value = null } = cellAt(sheet, row, column) ?? {};
  return {
    shape: formula?.replace(/('([^']|'')+'|\w+(:\w+)?)!/g, "").replace(/\$?\b[A-Z]\b|\$?\b[A-Z]?\$?\d+/g, "_"),
    value: formula === undefined || withResults ? value : undefined,
    style: styleAt(sheet, row, column),
    comment: sheet.comments.find((one) => one.row === row && one.column === column)?.text,
  };
}

test("whatever edits the gate lets past a lock leave its cells, and any values that it holds, as they were", async () => {
  const [start, examiner, { signal }] = [recalculate(furnishedWorkbook()), createExaminer(), new AbortController()];
  const counts = { passed: 0, refused: 0 };
  const holds = async (range, holdsValues, drawn) => {
    const before = applyAll(start, locking(start, [range], holdsValues));
    // Two edits in three fall on the lock's own sheet.
    const sheet = before.sheets.findIndex(({ name }) => name === placedLocks(before)[0].area.sheet);
    const aimed = drawn.map((one, index) => (index % 3 === 2 ? one : { ...one, place: { ...one.place, sheet } }));
    const transaction = new Transaction(before, editsFrom(before, aimed));
    const refusal = await requireUnlocked(transaction, examiner, signal).catch((error) => error);
    counts[refusal ? "refused" : "passed"]++;
    if (refusal) return void expect(refusal).toBeInstanceOf(Locked);
    const after = recalculate(transaction.after);
    const [[{ area }], [kept]] = [placedLocks(before), placedLocks(after)];
    expect(kept).toMatchObject({ holdsValues });
    for (const position of positionsIn(intersection(area, rect("A1:H10")))) {
      const cell = { sheet: area.sheet, ...position };
      const [was, now] = [lookOf(before, cell, holdsValues), followCell(cell, transaction.moves)];
      // Only an empty line may be deleted across held values.
      if (now) expect(lookOf(after, now, holdsValues)).toEqual(was);
      else expect([holdsValues, was.shape, was.value]).toEqual([true, undefined, null]);
    }
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...RANGES), fc.boolean(), recipes(undefined, 4), holds), {
    seed: seed(18),
    numRuns: 400,
  });
  expect(Math.min(counts.passed, counts.refused)).toBeGreaterThan(80);
});
