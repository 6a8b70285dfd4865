import { openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { startHarness } from "./harness.ts";
import { call, calls, script, write } from "./script.ts";
import { tokensOfRequest, withinContext } from "./small-model.ts";

/** A run that reads a workbook widely, adds a sheet and is reviewed, on a model that refuses more than `context`. */
export async function runWithin(context, bytes, name) {
  const workbook = await openLocalWorkbook(bytes, name);
  const sheets = (await workbook.read()).sheets.slice(0, 4);
  const inspect = (input) => calls(call("inspect_workbook", input));
  const reads = sheets.map((sheet) => inspect({ scope: "sheet", sheet: sheet.name }));
  const added = [
    ["Rate", 0.05],
    ["Base", 200],
    ["Charge", "=B1*B2"],
  ];
  const main = [
    calls(call("load_skill", { name: "modelling-conventions" })),
    ...["workbook", "logic", "findings"].map((scope) => inspect({ scope })),
    ...reads,
    calls(call("create_sheet", { name: "Added" }), write("Added!A1", added)),
  ];
  const model = withinContext(
    context,
    script({ main, reviewer: reads, archivist: "What was read so far. ".repeat(100) }),
  );
  const routes = { "/v1/models": { data: [{ id: "scripted", context_length: context }] } };
  const app = await startHarness(model, { workbook, server: { routes } });
  try {
    await app.ask("Add a sheet with the charge.");
    return {
      isReviewed: app.verdict()?.reviewedBy !== undefined,
      refusals: model.refusals,
      largest: Math.max(...model.taken.map(tokensOfRequest)),
      compactions: app.entries("compaction").length,
      notices: app.entries("notice").map(({ text }) => text),
    };
  } finally {
    await app.close();
  }
}
