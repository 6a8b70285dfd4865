import { expect, test } from "vitest";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { forecast, insertRows, revised } from "../support/versions.ts";
import { setCells, valueIn } from "../support/workbooks.ts";

const start = paneTests();

test("compares with a file in the worker, selects a change's cells, and reverts it through a card", async () => {
  const workbook = revised(
    forecast(),
    setCells("Inputs!B1", [[11]]),
    setCells("Model!D4", [[-90]]),
    insertRows("Inputs", 1),
  );
  const { pane, book } = await start({ workbook, model: "none" });
  const view = await pane.show("Compare");
  await pane.pickFile(
    button(view, "With a file…"),
    "Tuesday.xlsx",
    await writeWorkbook(undefined, forecast(), forecast()),
  );
  const waterfall = view.getByRole("list", { name: "Why Net income, 2032 moved" });
  await expect
    .poll(() => waterfall.innerText(), { timeout: 30_000 })
    .toMatch(/302\.25.*−6\.75.*Price: 10 → 11\s+\+36\.3.*331\.8/s);
  expect(await pane.accessibilityFaults()).toEqual([]);
  await view.getByRole("link", { name: "Inputs!B2" }).click();
  await expect.poll(book.selection).toBe("Inputs!B2");

  await button(view, "Revert Model!D4").click();
  await pane.decide("Approve");
  expect(valueIn(await book.calculated(), "Model!D4")).toBe(-81);
  await pane.show("Compare");
  await view.getByText(/^2 changes/).waitFor();
});
