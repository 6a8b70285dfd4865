import { expect, test } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { sampleWorkbook } from "../support/sample.ts";
import { harness } from "../support/test-harness.ts";
import { DEMO } from "./speakers.ts";

test("the demo's script fits the sample, and its work is verified", async () => {
  const app = await harness(DEMO, { snapshot: recalculate(sampleWorkbook()) });
  await app.ask("Anything");
  const values = (...cells) => Promise.all(cells.map((cell) => app.value(`Income!${cell}`)));
  expect(await values("A18", "A19", "A28")).toEqual(["Operating profit", "Interest", "Interest cover"]);
  const [profit, cover] = await values("D18", "D28");
  expect(cover).toBeCloseTo(profit / (4000 * 0.07));
  expect(app.entries("summary")).toMatchObject([{ verdict: { kind: "verified" } }]);
});
