import { afterEach, expect, test, vi } from "vitest";
import { SLOW_MS } from "../../../src/hosts/excel/link.ts";
import { commit, readTargets, UnwindError, wasReadBack } from "../../../src/workbook/commit.ts";
import { Transaction } from "../../../src/workbook/transaction.ts";
import { startExcel } from "../../simulated-excel/start.ts";
import { setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";
import { change, eventsOf } from "../state.ts";

afterEach(() => vi.useRealTimers());

async function open(...edits) {
  const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: 1 } }));
  const transaction = new Transaction(await readTargets(workbook, edits), edits);
  const events = eventsOf(workbook);
  const waits = () => events.filter(({ kind }) => kind === "waiting").map(({ reason }) => reason);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  async function untilSlow(hang) {
    await expect.poll(hang.isReached).toBe(true);
    await vi.advanceTimersByTimeAsync(SLOW_MS);
    expect(waits()).toEqual(["slow"]);
  }
  return { workbook, excel, transaction, waits, untilSlow, stop: new AbortController() };
}

test("a slow answer is shown until it comes", async () => {
  const { workbook, excel, waits, untilSlow } = await open();
  const hang = excel.hangAt("Workbook.name");
  const reading = workbook.read();
  await untilSlow(hang);
  hang.answer();
  expect([valueIn(await reading, "S!A1"), waits()]).toEqual([1, ["slow", undefined]]);
});

test("Stop ends a read that is never answered, and the next goes through", async () => {
  const { workbook, excel, waits, untilSlow, stop } = await open();
  const hang = excel.hangAt("Workbook.name");
  const reading = workbook.read({ signal: stop.signal }).catch((error) => error);
  await untilSlow(hang);
  stop.abort();
  expect([await reading, waits()]).toEqual([stop.signal.reason, ["slow", undefined]]);
  expect(valueIn(await workbook.read(), "S!A1")).toBe(1);
});

test("Stop ends a write that is not answered, which keeps its undo and is overtaken by nothing", async () => {
  const insert = { kind: "insert_lines", sheet: "S", axis: "rows", first: 0, last: 0 };
  const { workbook, excel, transaction, untilSlow, stop } = await open(insert);
  const hang = excel.hangAt("Range.insert");
  const writing = commit(workbook, transaction, stop.signal).catch((error) => error);
  await untilSlow(hang);
  stop.abort();
  const error = await writing;
  expect(error).toBeInstanceOf(UnwindError);
  await expect(workbook.read()).rejects.toThrow("Excel has not answered");
  hang.answer();
  await expect.poll(() => workbook.read().then((now) => valueIn(now, "S!A2"), String)).toBe(1);
  await change(workbook, ...error.inverse);
  expect(valueIn(excel.snapshot, "S!A1")).toBe(1);
});

test("Stop ends a read-back that is never answered, and the write stands", async () => {
  const { workbook, excel, transaction, untilSlow, stop } = await open(setCells("S!A1", [[2]]));
  const hang = excel.hangAt("Workbook.name");
  const writing = commit(workbook, transaction, stop.signal);
  await untilSlow(hang);
  excel.refuse("Workbook.name");
  stop.abort();
  expect([wasReadBack(await writing), valueIn(excel.snapshot, "S!A1")]).toEqual([false, 2]);
});
