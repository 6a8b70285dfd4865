import { strToU8 } from "fflate";
import { describe, expect, test } from "vitest";
import { tiesOf } from "../../src/analysis/ties/ties.ts";
import { sourceOf } from "../../src/assistant/cell-source.ts";
import { createExaminer } from "../../src/checks/create-examiner.ts";
import { cornerOf } from "../../src/formula/address.ts";
import { localWorkbook, openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { startExcel } from "../simulated-excel/start.ts";
import { filing } from "../support/filing.ts";
import { harness } from "../support/test-harness.ts";
import { area, setCells, snapshotOf } from "../support/workbooks.ts";

const tieFindings = async (snapshot) =>
  (await createExaminer().audit(snapshot, { host: "local" })).findings.filter(({ rule }) => /source|tie/.test(rule));

async function imported(host, file, range = undefined) {
  const blank = snapshotOf({ Model: {}, Other: {} });
  const { workbook, excel } = host === "excel" ? await startExcel(blank) : { workbook: await localWorkbook(blank) };
  const app = await harness({}, { workbook });
  const attached = await app.assistant.attach(file);
  const run = async (name, input = {}) => {
    const outcome = await app.assistant.callTool({ name, arguments: JSON.stringify(input) }, [attached]);
    expect(outcome.status, outcome.text).toBe("done");
  };
  await run("import_attachment", { name: file.name, range, to: "Model!A1" });
  const read = () => workbook.read({ fresh: true });
  return {
    ...app,
    attached,
    run,
    read,
    saved: async () => (await openLocalWorkbook(await workbook.save(), "Sent.xlsx")).read(),
    /** As the user, who goes through no tool. */
    edit: (...edits) => (excel ? excel.edit(...edits) : workbook.enter(edits)),
    findings: async () => (await tieFindings(await read())).map(({ rule, cells }) => `${rule} ${cells}`),
    /** The cells that are tied to the figure. */
    async cellsOf(figure) {
      const ties = [...tiesOf(await read())];
      return ties.flatMap(([cell, { state, places }]) => (state === "found" && places[0].value === figure ? cell : []));
    },
    count: async () => tiesOf(await read()).size,
  };
}

const assets = async (host) => imported(host, await filing(), "'Page 2'!A2:C6");

describe.each(["local", "excel"])("on the %s host, a tie", (host) => {
  test.each([
    ["rows inserted above", "edit_structure", { action: "insert_rows", range: "Model!1:2" }, "Model!B5"],
    ["a row inserted inside", "edit_structure", { action: "insert_rows", range: "Model!3:3" }, "Model!B4"],
    ["a column inserted inside", "edit_structure", { action: "insert_columns", range: "Model!C:C" }, "Model!B3"],
    ["a deleted last row", "edit_structure", { action: "delete_rows", range: "Model!5:5" }, "Model!B3", 6],
    ["a deleted row", "edit_structure", { action: "delete_rows", range: "Model!2:2" }, "Model!B2", 6],
    ["a deleted column", "edit_structure", { action: "delete_columns", range: "Model!C:C" }, "Model!B3", 4],
    ["a renamed sheet", "edit_structure", { action: "rename_sheet", range: "Model", name: "Assets" }, "Assets!B3"],
    ["a sort", "edit_cells", { action: "sort", range: "Model!A1:C5", by: ["B"] }, "Model!B5"],
    ["a move of the block", "edit_cells", { action: "move", range: "Model!A1:C5", to: "Other!C3" }, "Other!D5"],
    ["a move of one row", "edit_cells", { action: "move", range: "Model!A3:C3", to: "Model!A9" }, "Model!B9"],
    ["a copy", "edit_cells", { action: "copy", range: "Model!A1:C3", to: "Other!A1" }, "Model!B3,Other!B3", 12],
    ["a cleared row", "edit_cells", { action: "clear", range: "Model!A3:C3" }, "", 6],
    ["deleted rows", "edit_structure", { action: "delete_rows", range: "Model!1:5" }, "", 0],
    ["a deleted sheet", "edit_structure", { action: "delete_sheet", range: "Model" }, "", 0],
  ])("follows %s, and its undo", async (_, tool, input, cells, count = 8) => {
    const app = await assets(host);
    const stop = app.chat.entries.listen(() => {
      for (const { id, status } of app.entries("card"))
        if (status === "waiting") app.chat.decide(id, { kind: "approve" });
    });
    await app.run(tool, input);
    expect([`${await app.cellsOf(6458)}`, await app.count(), ...(await app.findings())]).toEqual([cells, count]);
    // What is gone from the sheets is gone from the file.
    expect(JSON.stringify((await app.read()).parts).includes("6458,")).toBe(cells !== "");
    await app.run("undo");
    stop();
    expect([...(await app.cellsOf(6458)), await app.count(), ...(await app.findings())]).toEqual(["Model!B3", 8]);
  });

  test("is broken by the user's edit, after their own sort too, and mended by hand", async () => {
    const app = await assets(host);
    await app.edit(
      setCells("Model!A2", [
        ["Receivables", 6458, 5937],
        ["Cash", 3120, 2764],
      ]),
    );
    expect([await app.cellsOf(6458), await app.findings()]).toEqual([["Model!B2"], []]);
    await app.edit(setCells("Model!B2", [[6485]]));
    expect(await app.findings()).toEqual(["broken-tie Model!B2"]);
    await app.edit(setCells("Model!B2", [[6458]]));
    expect(await app.findings()).toEqual([]);
  });

  test.each([
    ["a row", { kind: "delete_lines", sheet: "Model", axis: "rows", first: 2, last: 2 }, 6],
    ["the sheet", { kind: "remove_sheet", sheet: "Model" }, 0],
    ["every cell", setCells("Model!A1", Array(5).fill(["", "", ""])), 0],
  ])("leaves the file once the user has deleted %s", async (_, deletion, count) => {
    const app = await assets(host);
    await app.edit(deletion);
    await app.run("write_range", { range: "Other!A1", cells: [["Sent"]] });
    const sent = () => (host === "local" ? app.saved() : app.read());
    await expect.poll(async () => JSON.stringify((await sent()).parts)).not.toContain("6458,");
    expect(tiesOf(await sent()).size).toBe(count);
  });

  test("goes without trace when its import is undone", async () => {
    const app = await assets(host);
    await app.run("undo");
    const { names, parts } = await app.read();
    expect([names, Object.keys(parts).filter((name) => name !== "identity")]).toEqual([[], []]);
  });
});

test("ties are saved with the file, and hold without the document", async () => {
  const app = await assets("local");
  const reopened = await openLocalWorkbook(await app.workbook.save(), "Saved.xlsx");
  await reopened.enter([setCells("Model!C3", [[5973]])]);
  expect((await tieFindings(await reopened.read())).map(({ message }) => message)).toEqual([
    '"Receivables, 2023" (Model!C3) is 5,973, but page 2 of report.pdf has 5,937 for "Receivables" under "2023".',
  ]);
});

test("a record that is damaged is passed over, and one that is false is not borne out by the file", async () => {
  const app = await assets("local");
  await app.edit(setCells("Model!B3", [[7777]]));
  const snapshot = await app.read();
  const rewritten = (change) => ({
    ...snapshot,
    parts: Object.fromEntries(Object.entries(snapshot.parts).map(([name, text]) => [name, change(text)])),
  });
  const at = (own) => sourceOf(own, cornerOf(area("Model!B3")), [app.attached], new AbortController().signal);
  expect(await at(rewritten((text) => text.slice(0, -9)))).toBeUndefined();
  expect(await at(rewritten((text) => text.replaceAll("6458", "7777")))).toMatchObject({ file: "unfound" });
  expect(await at(snapshot)).toMatchObject({ file: "attached", standing: "changed" });
});

test("a large import keeps a small record, which outlasts a sort and finds an edited cell", async () => {
  const rows = Array.from({ length: 1500 }, (_, row) => `Item ${row},${(row * 7919) % 10_007},${row / 4}`);
  const app = await imported("local", { name: "items.csv", bytes: strToU8(["Item,Units,Price", ...rows].join("\n")) });
  expect(JSON.stringify((await app.read()).parts).length).toBeLessThan(1500);
  await app.run("edit_cells", { action: "sort", range: "Model!A1:C1501", by: ["B desc"] });
  expect(await app.findings()).toEqual([]);
  const cell = cornerOf(area("Model!C700"));
  const { excerpt } = await sourceOf(await app.read(), cell, [app.attached], new AbortController().signal);
  expect(`Item ${excerpt.marks[0].row - 1}`).toBe(await app.value("Model!A700"));
  await app.edit(setCells("Model!C700", [[0.13]]));
  expect(await app.findings()).toEqual(["broken-tie Model!C700"]);
});
