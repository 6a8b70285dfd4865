import { afterEach, expect, test, vi } from "vitest";
import { connectExcel, officeTheme, storagePartition } from "../../../src/hosts/excel/connect.ts";
import { loadOffice, startExcel } from "../../simulated-excel/start.ts";
import { area, snapshotOf, valueIn } from "../../support/workbooks.ts";

const blank = () => snapshotOf({ S: { A1: 1 } });

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("says when office.js did not load", async () => {
  vi.stubGlobal("Office", undefined);
  await expect(connectExcel()).rejects.toThrow("can reach appsforoffice.microsoft.com");
  expect([officeTheme(), storagePartition()]).toEqual([undefined, ""]);
});

test("gives up when Office never becomes ready", async () => {
  vi.useFakeTimers();
  vi.stubGlobal("Office", { onReady: () => new Promise(() => {}) });
  const refusal = expect(connectExcel()).rejects.toThrow("Office.js did not start");
  await vi.runAllTimersAsync();
  await refusal;
});

test("says when the page is not inside Excel", async () => {
  vi.stubGlobal("Office", { onReady: async () => ({ host: null, platform: null }) });
  await expect(connectExcel()).rejects.toThrow("only inside Excel");
});

test("says when Excel is too old", async () => {
  await loadOffice(blank(), { excelApi: "1.7" });
  await expect(connectExcel()).rejects.toThrow("needs ExcelApi 1.14");
});

test("connects while a cell is being edited, and reads afterwards", async () => {
  const excel = await loadOffice(blank());
  excel.startEditing();
  const workbook = await connectExcel();
  const reading = workbook.read();
  await expect.poll(() => excel.roundTrips).toBeGreaterThan(0);
  excel.stopEditing();
  expect(valueIn(await reading, "S!A1")).toBe(1);
});

test("reads afresh each time when Excel will not send events", async () => {
  const excel = await loadOffice(blank());
  excel.refuse("Worksheets.onDataChanged");
  const workbook = await connectExcel();
  await workbook.read();
  await excel.type("S!A1", 2);
  expect(valueIn(await workbook.read(), "S!A1")).toBe(2);
});

test("reads a workbook that refuses to calculate a date", async () => {
  const { workbook, excel } = await startExcel(blank());
  excel.failAt({ code: "AccessDenied" });
  expect(valueIn(await workbook.read(), "S!A1")).toBe(1);
});

test.each(["dark", "light"])("follows the %s theme", async (theme) => {
  await loadOffice(blank(), { theme });
  expect(officeTheme()).toBe(theme);
});

test.each([
  ["good", "excel"],
  ["undecodable", "crossfoot"],
  ["cut short", "crossfoot"],
  ["refused", "crossfoot"],
])("when Excel's image is %s, the screenshot is by %s", async (image, drawnBy) => {
  const { workbook } = await startExcel(blank(), { image });
  const picture = await workbook.screenshot(area("S!A:XFD"));
  expect(picture).toMatchObject({ drawnBy, png: expect.stringMatching(/^iVBOR/) });
  expect(picture.area.bottom).toBeLessThan(100);
});

test("an area with titles is drawn with them, which Excel cannot do", async () => {
  const { workbook } = await startExcel(blank());
  const width = async (titles) => {
    const { png, drawnBy } = await workbook.screenshot(area("S!BX50:BY55"), undefined, titles);
    return drawnBy === "crossfoot" && Buffer.from(png, "base64").readUInt32BE(16);
  };
  expect(await width({ rows: [], columns: [] })).toBe(false);
  expect(await width({ rows: [0], columns: [0, 1] })).toBeGreaterThan(1.5 * (await width({ rows: [0], columns: [] })));
});
