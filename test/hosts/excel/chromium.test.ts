import { expect, onTestFinished, test } from "vitest";
import { installExcel } from "../../simulated-excel/install.ts";
import { launchBrowser } from "../../support/browser.ts";
import { setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";
import { openHost } from "./host-page.ts";

test("in Chromium, the host reads, waits for the user, writes and hears of changes, with no request sent", async () => {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const excel = await installExcel(page, snapshotOf({ S: { A1: [2, "=A1*10"] } }));
  await openHost(page);
  const result = () =>
    page.evaluate(async () => (await (await window.connected).read()).sheets[0].rows.get(0).get(1).value);
  const events = () => page.evaluate(() => window.events);
  expect(await result()).toBe(20);

  excel.startEditing();
  const writing = page.evaluate(
    async (edit) => (await window.connected).apply([edit]),
    setCells("S!A1", [[3, "=A1*100", "007"]]),
  );
  await expect.poll(events).toEqual([{ kind: "cell-editing", editing: true }]);
  excel.stopEditing();
  await writing;
  expect([await result(), valueIn(excel.snapshot, "S!C1")]).toEqual([300, "007"]);

  await excel.type("S!A1", 4);
  await expect.poll(async () => (await events()).at(-1)).toMatchObject({ kind: "changed", by: "user" });
  expect([await result(), browser.blocked, errors]).toEqual([400, [], []]);
});
