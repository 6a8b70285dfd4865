import { expect, test } from "vitest";
import { until } from "../support/harness.ts";
import { harness } from "../support/test-harness.ts";
import { setCells, snapshotOf } from "../support/workbooks.ts";

const overtyped = () =>
  snapshotOf({
    Model: {
      A1: ["Revenue", 100, 110, 120, 130, 140],
      A2: ["Costs", 60, 62, 64, 66, 68],
      A3: ["Profit", "=B1-B2", "=C1-C2", 99, "=E1-E2", "=F1-F2"],
    },
  });

async function scanned(options = {}) {
  const app = await harness(
    {},
    { snapshot: overtyped(), approveAll: false, settings: { model: undefined }, ...options },
  );
  const { findings } = app.assistant;
  findings.start();
  const done = () => until(findings.scan, (scan) => scan.state === "done" && !scan.outdated && scan);
  return { app, findings, done, scan: await done() };
}

test("a finding is fixed through an ordinary card, with no model set up", async () => {
  const { app, findings, done, scan } = await scanned();
  expect(app.chat.send({ text: "/audit" })).toBe("findings");
  findings.fix(scan.findings[0]);
  app.chat.decide((await app.waitingCard()).id, { kind: "approve" });
  await app.chat.idle();
  expect(await app.cell("Model!D3")).toMatchObject({ formula: "=D1-D2", value: 56 });
  expect((await done()).findings).toEqual([]);
});

test("a fix is not proposed over a cell that was edited after the scan", async () => {
  const { app, findings, scan } = await scanned();
  await app.workbook.enter([setCells("Model!D3", [[57]])]);
  expect(findings.scan.get().outdated).toBe(true);
  findings.fix(scan.findings[0]);
  await app.chat.idle();
  expect(app.entries("card")).toEqual([]);
  expect(app.entries("notice")[0].text).toContain("Model!D3 changed after the scan");
});

test("a dismissal is remembered in the workbook", async () => {
  const { app, findings, scan } = await scanned();
  await findings.setDismissed(scan.findings[0], true);
  const reopened = await scanned({ snapshot: await app.workbook.read() });
  expect(reopened.scan).toMatchObject({ findings: [], dismissed: [{ cells: ["Model!D3"] }] });
});
