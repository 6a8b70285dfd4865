import { expect, test } from "vitest";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { calls, write } from "../support/script.ts";
import { valueIn } from "../support/workbooks.ts";

const start = paneTests();

test("the selection is locked from beside its chip, refuses a change, and is unlocked in Settings", async () => {
  const cut = calls(write("Inputs!B1", [[18]]));
  const { pane, book } = await start({ speakers: { main: [cut, "The price is locked, so I left it.", cut, "Cut."] } });
  await book.excel.select("'Profit and loss'!B3:B4");
  await button(pane.root, "Locks").click();
  await pane.root.getByLabel("Hold the values too").check();
  await button(pane.root, "Lock the selection").click();
  await pane.root.getByRole("list", { name: "Locks" }).getByText("with its values").waitFor();
  expect([await pane.overflows(), await pane.accessibilityFaults()]).toEqual([0, []]);

  await pane.send("Cut the price to 18");
  await pane.log
    .getByText(/There is a lock on .* from 2000 to 1800/)
    .last()
    .waitFor();
  await pane.idle();
  expect(await pane.awaitedCard.count()).toBe(0);

  const settings = await pane.settings("Locks");
  await button(settings, /^Unlock /).click();
  await settings.getByRole("list", { name: "Locks" }).waitFor({ state: "detached" });
  await pane.show("Chat");
  await pane.send("Try again");
  await pane.decide("Approve");
  expect(valueIn(await book.calculated(), "Inputs!B1")).toBe(18);
});
