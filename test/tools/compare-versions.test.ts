import { expect, test } from "vitest";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { harness } from "../support/test-harness.ts";
import { forecast, insertRows, revised } from "../support/versions.ts";
import { setCells } from "../support/workbooks.ts";

const later = () => revised(forecast(), setCells("Inputs!B1", [[11]]), insertRows("Inputs", 1));
const tuesday = async () => ({ name: "Tuesday.xlsx", bytes: await writeWorkbook(undefined, forecast(), forecast()) });

test("the agent gets the bridge from an attached version, with its figures unrounded", async () => {
  const { assistant } = await harness({}, { snapshot: later() });
  const call = { name: "compare_versions", arguments: JSON.stringify({ name: "Tuesday.xlsx" }) };
  const { text } = await assistant.callTool(call, [await assistant.attach(await tuesday())]);
  expect(text).toMatch(/^Since Tuesday.xlsx: 2 changes/);
  expect(text).toMatch(/\+36\.3 \[36\.(3|29999)\d*\] +Price: 10 → 11 \(Inputs!B2\)/);
  expect(text).toContain("Blank row 1 of Inputs inserted");
});

test("with no file it compares with the start of the conversation, whoever made the edits", async () => {
  const { tool, workbook, assistant } = await harness({}, { snapshot: forecast() });
  await tool("write_range", { range: "Inputs!B1", cells: [[11]] });
  await workbook.apply([setCells("Inputs!B5", [[0.2]])]);
  expect((await tool("compare_versions")).text).toMatch(/2 changes: 2 inputs.*Price: 10 → 11.*Tax rate/s);
  await assistant.conversations.startNew();
  expect((await tool("compare_versions")).text).toContain("No differences.");
});

test("after a reload the start is rebuilt from the journal, and the result says what that leaves out", async () => {
  const first = await harness({}, { snapshot: forecast(), identity: "one" });
  await first.tool("write_range", { range: "Inputs!B1", cells: [[11]] });
  await first.tool("edit_structure", { action: "insert_rows", range: "Inputs!1:1" });
  await first.assistant.close();
  const workbook = await localWorkbook(await first.workbook.read());
  const { tool } = await harness({}, { workbook, storage: first.storage, identity: "one" });
  expect((await tool("compare_versions")).text).toMatch(
    /Price: 10 → 11 \(Inputs!B2\).*Edits made by hand.*row 1 of Inputs inserted/s,
  );
});

test("a file that is not attached, and an output that is no cell, are refused with the remedy", async () => {
  const { tool } = await harness({}, { snapshot: forecast() });
  expect((await tool("compare_versions", { name: "Monday.xlsx" })).text).toContain("Ask the user to attach it");
  expect((await tool("compare_versions", { outputs: ["Model!B2:D2"] })).text).toContain("Name each cell by itself");
});

test("a change is reverted only through a card, and not once its cell has changed again", async () => {
  const { assistant, chat, workbook, value, waitingCard, entries } = await harness(
    {},
    { snapshot: later(), approveAll: false },
  );
  const versions = await assistant.versions();
  await versions.compare(await tuesday());
  const [change] = versions.result.get().comparison.changes;
  versions.revert(change);
  chat.decide((await waitingCard()).id, { kind: "deny" });
  await chat.idle();
  expect(await value("Inputs!B2")).toBe(11);

  await workbook.apply([setCells("Inputs!B2", [[12]])]);
  versions.revert(change);
  await chat.idle();
  expect(entries("notice").at(-1).text).toContain("Inputs!B2 changed after the comparison");
  expect(await value("Inputs!B2")).toBe(12);
});

test("a comparison that is stopped gives no result", async () => {
  const versions = await (await harness({}, { snapshot: later() })).assistant.versions();
  const comparing = versions.compare(await tuesday());
  versions.stop();
  await comparing;
  expect([versions.progress.get(), versions.result.get()]).toEqual([{ state: "idle" }, undefined]);
});
