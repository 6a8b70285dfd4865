import fc from "fast-check";
import { expect, test } from "vitest";
import { formatPosition } from "../../src/formula/address.ts";
import { cellsIn } from "../../src/workbook/cells.ts";
import { commit, readTargets } from "../../src/workbook/commit.ts";
import { differences } from "../../src/workbook/edit.ts";
import { movesCells } from "../../src/workbook/moves.ts";
import { invertAll, Transaction } from "../../src/workbook/transaction.ts";
import { startExcel } from "../simulated-excel/start.ts";
import { EDIT_KINDS, editsFrom, furnishedWorkbook, recipes } from "../support/arbitrary-edits.ts";
import { seed } from "../support/seed.ts";
import { HOSTS } from "./hosts.ts";
import { change, readState, stateOf } from "./state.ts";

/** These warn of what a Snapshot does not hold, so the state must come back all the same. */
const BEYOND_THE_STATE = /^Undo puts back the cells|in your name|Excel may extend the table|without its styling/;

/** With what Excel holds but does not report. */
function truthOf({ snapshot }) {
  const unseen = snapshot.sheets.map(({ rowLines, columnLines, objects }) => ({
    lines: [rowLines, columnLines].map((lines) =>
      [...lines].filter(([, { size }]) => size).map(([index, { size }]) => [index, size]),
    ),
    places: objects.map(({ rect }) => rect),
  }));
  return { ...stateOf(snapshot), unseen };
}

const uncalculatedIn = ({ sheets }) =>
  sheets.flatMap((sheet, index) =>
    [...cellsIn(sheet)].flatMap(({ cell, ...at }) =>
      cell.uncalculated ? { index, address: formatPosition(at), reason: cell.uncalculated } : [],
    ),
  );

/** In and after a cycle the local host keeps the last result, and marks it as not calculated. It is no claim to compare. */
function withoutResults(state, cells) {
  for (const { index, address } of cells) delete state.sheets[index].cells[address]?.value;
  return state;
}

async function prepare(drawn) {
  const { workbook, excel } = await startExcel(furnishedWorkbook(), { excelApi: "1.15" });
  const edits = editsFrom(excel.snapshot, drawn);
  const before = await readTargets(workbook, edits);
  fc.pre(edits.length > 0 && workbook.refusal(new Transaction(before, edits)) === undefined);
  const isExact = workbook
    .irreversible(new Transaction(before, edits))
    .every((reason) => BEYOND_THE_STATE.test(reason));
  return { workbook, excel, edits, before, isExact };
}

test("the hosts agree after edits of every kind, and undo is exact unless the card said otherwise", async () => {
  const undone = new Set();
  const property = fc.asyncProperty(recipes(EDIT_KINDS, 5), async (drawn) => {
    const { workbook, excel, edits, before, isExact } = await prepare(drawn);
    const [local, start] = [await HOSTS.local(furnishedWorkbook()), truthOf(excel)];
    const after = await commit(workbook, new Transaction(before, edits));
    const last = edits.at(-1);
    if (/^set_/.test(last.kind) && !edits.some(movesCells)) expect(differences(after, last)).toEqual([]);
    expect(await readState(workbook)).toEqual(stateOf(excel.snapshot));
    if (!isExact) return;
    await change(local, ...edits);
    const doubted = uncalculatedIn(await local.read());
    if (doubted.length > 0) expect(doubted.map(({ reason }) => reason)).toContain("circular reference");
    expect(withoutResults(await readState(workbook), doubted)).toEqual(withoutResults(await readState(local), doubted));
    await change(workbook, ...invertAll(before, edits));
    expect(truthOf(excel)).toEqual(start);
    for (const { kind } of edits) undone.add(kind);
  });
  await fc.assert(property, { seed: seed(3), numRuns: 60, endOnFailure: true });
  expect([...undone].sort()).toEqual(EDIT_KINDS.toSorted());
});

test("a failure at any batch of them leaves the workbook as it was", async () => {
  let failures = 0;
  const property = fc.asyncProperty(recipes(EDIT_KINDS, 3), fc.nat(25), async (drawn, action) => {
    const { workbook, excel, edits, isExact } = await prepare(drawn);
    fc.pre(isExact);
    const start = truthOf(excel);
    for (let batch = 0; ; batch++) {
      const before = await readTargets(workbook, edits);
      const apply = workbook.apply.bind(workbook);
      // Only the write itself is made to fail, and not the unwinding or the read-back.
      workbook.apply = (...given) => {
        workbook.apply = apply;
        excel.failAt({ batch, action });
        return apply(...given).finally(() => excel.stopFailing());
      };
      const error = await commit(workbook, new Transaction(before, edits)).then(
        () => undefined,
        (thrown) => thrown,
      );
      if (error) {
        expect(error.message).toMatch(/A test made this fail\.\) (?!.*failed too)/);
        failures++;
      } else if (excel.failuresMade === batch) return;
      else await change(workbook, ...invertAll(before, edits));
      expect(truthOf(excel)).toEqual(start);
    }
  });
  await fc.assert(property, { seed: seed(4), numRuns: 30, endOnFailure: true });
  expect(failures).toBeGreaterThan(60);
});
