import { expect, test } from "vitest";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { call, calls } from "../support/script.ts";

const start = paneTests();

test("on a Mac, an export is shown to be copied", async () => {
  const { page, pane } = await start({
    model: "none",
    context: { permissions: ["clipboard-read", "clipboard-write"] },
  });
  await page.evaluate(() => Object.assign(Office.context.diagnostics, { platform: "Mac" }));
  const settings = await pane.settings("Skills");
  const skill = "---\nname: house-style\ndescription: Our colours.\n---\nInputs are blue.\n";
  await pane.pickFile(button(settings, "Import .md or .zip"), "SKILL.md", skill);
  await button(settings, "Export house-style").click();
  const dialog = page.getByRole("dialog", { name: "Copy the export" });
  await button(dialog, "Copy").click();
  await button(dialog, "Copied").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("Inputs are blue.");
  await button(dialog, "Close").click();
  await dialog.waitFor({ state: "detached" });
});

test("a new sheet waits for the user to come back from another workbook", async () => {
  const { page, pane, book } = await start({ speakers: { main: [calls(call("create_sheet", { name: "Notes" }))] } });
  await pane.send("Add a sheet");
  await pane.awaitedCard.waitFor();
  book.excel.focus(false);
  await button(pane.awaitedCard, /^Approve$/).click();
  const banner = page.getByRole("alert").filter({ hasText: "Click in this workbook" });
  await banner.waitFor();
  book.excel.focus(true);
  await banner.waitFor({ state: "detached" });
  await pane.idle();
  expect(book.excel.snapshot.sheets.at(-1).name).toBe("Notes");
});
