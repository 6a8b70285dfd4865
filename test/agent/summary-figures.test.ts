import { expect, test } from "vitest";
import { calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

async function summarised(summary) {
  const run = await harness({ main: [calls(write("Model!B2", [[110, 130]])), "Done."], summary });
  await run.ask("Raise revenue.");
  return { ...run.entries("summary").at(-1), run };
}

test("a true summary is not asked for again", async () => {
  const { run, text, verdict } = await summarised("Profit is 50 (Model!B4).");
  expect([text, verdict.kind]).toEqual(["Profit is 50 (Model!B4).", "verified"]);
  expect(verdict.checked).toContain("1 figure in the summary, against the workbook.");
  expect(run.requestsOf("summary")).toHaveLength(0);
});

test("a false figure that the agent corrects never reaches the user", async () => {
  const { run, text, verdict } = await summarised(["Profit is 55 (Model!B4).", "Profit is 50 (Model!B4)."]);
  expect(run.heardBy("summary")).toContain("The summary says 55, but Model!B4 shows 50.");
  expect([text, verdict.kind]).toEqual(["Profit is 50 (Model!B4).", "verified"]);
  expect(run.entries("reply").find((reply) => reply.text.includes("55")).withheld).toBe(true);
});

test.each([
  ["repeats it", "Profit is 55 (Model!B4)."],
  ["says nothing", ["Profit is 55 (Model!B4).", "", "", ""]],
])("if the agent %s, it is marked and the work is not called verified", async (_, summary) => {
  const { text, verdict } = await summarised(summary);
  expect(text).toBe("Profit is 55 [Crossfoot: Model!B4 shows 50] (Model!B4).");
  expect(verdict).toMatchObject({ kind: "needs-judgment", judgments: [{ cells: ["Model!B4"] }] });
});

test("an uncited figure from before the work is not passed off as the present one", async () => {
  const { text, verdict } = await summarised("Profit is now 40.");
  expect([text, verdict.kind]).toEqual(["Profit is now 40 [Crossfoot: Model!B4 shows 50].", "needs-judgment"]);
});

test("in an answer only cited figures are checked", async () => {
  const run = await harness({ main: ["Profit is 45 (Model!B4). A rival made 7,315."] });
  await run.ask("What is profit?");
  expect(run.entries("reply").at(-1).text).toBe(
    "Profit is 45 [Crossfoot: Model!B4 shows 40] (Model!B4). A rival made 7,315.",
  );
});

test("a macro that is given as text reaches the user whole, and its numbers are not taken for results", async () => {
  const code = '```vba\nSub Raise()\n  Range("B2").Value = Range("B2").Value * 1.075 + 12345\nEnd Sub\n```';
  const summary = `I cannot add a macro, so here is the VBA as text.\n\n${code}`;
  const app = await harness({ main: [calls(write("Model!A6", [["Notes"], ["See the macro"]]))], summary });
  await app.ask("Add a note, and write me a macro that raises revenue.");
  expect(app.heardBy("look")).toMatch(/cannot put a macro.*say which you gave[\s\S]*any macro .* goes here, whole/);
  expect(app.entries("summary")).toMatchObject([{ text: summary, verdict: { kind: "verified", judgments: [] } }]);
});
