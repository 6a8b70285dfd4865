import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { formatCell } from "../../src/formula/address.ts";
import { cellsIn } from "../../src/workbook/cells.ts";
import { changesBetween } from "../../src/workbook/diff/compare.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { startHarness } from "./harness.ts";
import { call, calls, spawn, write } from "./script.ts";

/** Has a Builder put two of a model's results on a new sheet, and undoes that. Gives the steps that did not happen. */
export async function runMainJob(host, bytes, name) {
  const workbook = await HOSTS[host](await readWorkbook(bytes, name));
  const before = await workbook.read();
  const results = before.sheets.flatMap((sheet) =>
    [...cellsIn(sheet)].flatMap(({ row, column, cell }) =>
      cell.formula && typeof cell.value === "number" && !cell.uncalculated
        ? formatCell({ sheet: sheet.name, row, column })
        : [],
    ),
  );
  const build = calls(
    call("create_sheet", { name: "Digest" }),
    write("Digest!A1", [
      ["First result", `=${results[0]}`],
      ["Last result", `=${results.at(-1)}`],
    ]),
    call("format_range", { range: "Digest!A:B", column_width: 24 }),
  );
  const speakers = {
    main: [calls(spawn(["builder", "Add a digest"]))],
    builder: [build],
    summary: "The digest is added.",
  };
  const app = await startHarness(speakers, { workbook, approveAll: false });
  try {
    const asked = app.ask("Add a digest sheet");
    const card = await app.waitingCard();
    app.chat.decide(card.id, { kind: "approve" });
    await asked;
    const [[round], [summary]] = [app.entries("round"), app.entries("summary")];
    await app.assistant.changes.undoRun(card.run);
    const after = await workbook.read({ fresh: true });
    const steps = {
      "no card of the Builder's was applied":
        card.proposer === "Builder" && app.entries("card")[0].status === "applied",
      "no screenshot": round?.pictures.length > 0,
      "no review": round?.review !== undefined,
      "no summary": summary?.text === speakers.summary,
      [`the verdict is ${JSON.stringify(summary?.verdict)}`]: summary?.verdict.kind === "verified",
      "undo left something": after.sheets.length === before.sheets.length && changesBetween(before, after).length === 0,
    };
    return Object.keys(steps).filter((failure) => !steps[failure]);
  } finally {
    await app.close();
  }
}
