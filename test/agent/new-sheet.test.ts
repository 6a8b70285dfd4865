import { expect, test } from "vitest";
import { HOSTS } from "../hosts/hosts.ts";
import { smallModel } from "../support/harness.ts";
import { call, calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { area } from "../support/workbooks.ts";

test.each(Object.keys(HOSTS))("on the %s host, a new sheet is undone and redone with its formats", async (host) => {
  const build = calls(
    call("create_sheet", { name: "Digest" }),
    write("Digest!A1", [["Profit", "=Model!B4"]]),
    call("format_range", { range: "Digest!A1:B1", bold: true, column_width: 24 }),
  );
  const app = await harness({ main: [build] }, { workbook: await HOSTS[host](smallModel()) });
  const digest = async () => (await app.workbook.read({ fresh: true, formats: [area("Digest!A1:B1")] })).sheets[1];
  await app.ask("Add a digest.");
  const [{ columnLines }, { change }] = [await digest(), app.entries("card")[0]];
  await app.assistant.changes.undo(change);
  expect((await app.workbook.read()).sheets).toHaveLength(1);
  await app.assistant.changes.redo(change);
  expect((await digest()).columnLines).toEqual(columnLines);
  expect(await app.cell("Digest!B1")).toMatchObject({ value: 40, style: { bold: true } });
});

test.each(Object.keys(HOSTS))("on the %s host, a border that the next row shares is no failed write", async (host) => {
  const build = calls(
    call("create_sheet", { name: "Digest" }),
    write("Digest!B2", [["Results"], ["Profit", "=Model!B4"], ["Margin", 0.4]]),
    call("format_range", { range: "Digest!B2:C2", border: "top_bottom", border_style: "medium" }),
    call("format_range", { range: "Digest!C3", number_format: "0.0" }),
  );
  const app = await harness({ main: [build] }, { workbook: await HOSTS[host](smallModel()) });
  await app.ask("Add a digest.");
  expect(app.entries("card").map(({ status, detail }) => [status, detail])).toEqual([["applied", undefined]]);
});
