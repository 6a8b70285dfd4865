import { expect, test } from "vitest";
import { commit } from "../../../src/workbook/commit.ts";
import { Transaction } from "../../../src/workbook/transaction.ts";
import { startExcel } from "../../simulated-excel/start.ts";
import { area, setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";
import { eventsOf } from "../state.ts";

async function whileEditing(options = {}) {
  const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: 1 } }), options);
  await workbook.read();
  const events = eventsOf(workbook);
  excel.startEditing();
  const states = () => events.filter(({ kind }) => kind === "cell-editing").map(({ editing }) => editing);
  return { workbook, excel, states };
}

test.each(["InvalidOperationInCellEditMode", "InvalidOperation"])(
  "calls share one wait and resume after %s",
  async (cellEditCode) => {
    const { workbook, excel, states } = await whileEditing({ cellEditCode });
    const calls = Promise.all([workbook.apply([setCells("S!A1", [[2]])]), workbook.read(), workbook.selection()]);
    await expect.poll(states).toEqual([true]);
    expect(eventsOf(workbook)).toEqual([{ kind: "cell-editing", editing: true }]);
    excel.stopEditing();
    const [, snapshot, selection] = await calls;
    expect([valueIn(snapshot, "S!A1"), selection, states()]).toEqual([2, [area("S!A1")], [true, false]]);
  },
);

test("an abort ends the wait, also for a call in line behind it, and nothing is written later", async () => {
  const { workbook, excel, states } = await whileEditing();
  const stop = new AbortController();
  const calls = Promise.allSettled([
    commit(workbook, new Transaction(excel.snapshot, [setCells("S!A1", [[2]])]), stop.signal),
    workbook.read({ signal: stop.signal }),
  ]);
  await expect.poll(states).toEqual([true]);
  stop.abort();
  expect((await calls).map(({ reason }) => reason)).toEqual([stop.signal.reason, stop.signal.reason]);
  expect(states()).toEqual([true, false]);
  excel.stopEditing();
  expect(valueIn(await workbook.read({ fresh: true }), "S!A1")).toBe(1);
});

test("a user who selects a cell and types at once is not told to stop", async () => {
  const { workbook, excel } = await whileEditing();
  const events = eventsOf(workbook);
  await excel.select("S!B2");
  await expect.poll(() => events).toEqual([{ kind: "selected", areas: [area("S!B2")] }]);
});
