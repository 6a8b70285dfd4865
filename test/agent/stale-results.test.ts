import { expect, test } from "vitest";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

const saved = (formula, value) => ({ formula, value });
const write = (app, range, value) => app.tool("write_range", { range, cells: [[value]] });

test("a write's result names every dependent that stayed stale, each time", async () => {
  const snapshot = snapshotOf({
    S: { A1: [10, saved("=MACRO(A1)", 60), saved("=B1+1", 61), saved("=A1*2", 20)], A3: [1, saved("=A3*2", 7)] },
    T: { A1: [saved('=INDIRECT("S!C1")', 61), saved("=MACRO(1)", 5)] },
  });
  const app = await harness({}, { snapshot });
  const { text } = await write(app, "S!A1", 20);
  expect(text).toMatch(
    /NOT CALCULATED, so out of date: 3 dependent cells: S!B1 \(uses MACRO.*; S!C1, T!A1 \(depends on S!B1/,
  );
  expect((await write(app, "S!A1", 30)).text).toMatch(/3 dependent cells: S!B1 .*S!C1, T!A1/);
  expect((await write(app, "S!A3", 2)).text).toMatch(/1 dependent cell: S!B3 \(.*does not reproduce/);
  expect((await write(app, "S!A9", 2)).text).not.toContain("NOT CALCULATED");
});

test("under manual calculation, that is all of them", async () => {
  const calculation = { mode: "manual", iterate: false, maxIterations: 100, maxChange: 0.001 };
  const snapshot = snapshotOf({ S: { A1: [10, saved("=A1*2", 20), saved("=B1+1", 21)] } }, { calculation });
  const { text } = await write(await harness({}, { snapshot }), "S!A1", 20);
  expect(text).toContain("2 dependent cells: S!B1:C1 (calculation is manual)");
});
