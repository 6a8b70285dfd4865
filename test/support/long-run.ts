import { range } from "es-toolkit";
import { startHarness } from "./harness.ts";
import { call, calls, review, write } from "./script.ts";
import { snapshotOf } from "./workbooks.ts";

const YEARS = range(10);
const lines = (count, first) =>
  range(count).map((line) => [`Line ${first + line}`, ...YEARS.map((year) => 1000 + 37 * (first + line) + year)]);

/** Reads, writes and looks in turn, with a screenshot every other turn, and once 12 calls in a reply. */
function turnOf(turn) {
  const row = 22 + Math.floor(turn / 4);
  if (turn === 20)
    return calls(
      ...range(12).map((line) => call("inspect_workbook", { scope: "range", range: `Plan!A${line + 2}:K${line + 2}` })),
    );
  if (turn % 2 === 1)
    return calls(
      call("screenshot", { range: `Plan!A1:K${row}` }),
      ...(turn % 8 === 7 ? [call("screenshot", { range: "Plan!A1:F10" })] : []),
    );
  if (turn % 4 === 0) return calls(call("inspect_workbook", { scope: "sheet", sheet: "Plan" }));
  return calls(write(`Plan!A${row}`, lines(1, row)));
}

/** The requests of a run of 40 turns and its verification. */
export async function longRun(provider) {
  let turn = 0;
  const respond = (request) => {
    const body = JSON.stringify(request);
    if (body.includes("You are Reviewer")) return review();
    if (body.includes("You write the notes")) return { text: "Notes." };
    return turn < 39 ? turnOf(turn++) : { text: "Done." };
  };
  const snapshot = snapshotOf({ Plan: { A1: [["Year", ...YEARS.map((year) => 2027 + year)], ...lines(20, 2)] } });
  const app = await startHarness(respond, { snapshot });
  try {
    const { setup } = app.assistant;
    const model = {
      ...app.server.choice,
      provider,
      model: provider === "openrouter" ? "anthropic/claude" : "scripted",
    };
    await setup.save({ ...setup.settings.get(), model });
    await app.ask("Extend the plan.");
    if (!app.verdict()?.reviewedBy) throw new Error(`The run did not finish: ${app.entries("notice").at(-1)?.text}`);
    return app.server.requests;
  } finally {
    await app.close();
  }
}
