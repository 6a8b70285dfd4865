import { expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../support/model-server.ts";
import { button } from "../support/pane-page.ts";
import { paneTests, smallModel } from "../support/pane-tests.ts";
import { call, calls, write } from "../support/script.ts";
import { snapshotOf, valueIn } from "../support/workbooks.ts";

const start = paneTests();

const PROFIT = "'Profit and loss'!B5";
const addProfit = calls(write("'Profit and loss'!A5", [["Profit", "=B3-B4", "=C3-C4"]]));
const stall = { text: "Profit is revenue less costs, so I will", fault: "stall" };
const steps = (status) => call("update_checklist", { steps: [{ text: "Add a profit row", status }] });
const queue = (pane) => pane.root.getByRole("list", { name: "Queued messages" });

const storedKeys = (page) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open("crossfoot").onsuccess = ({ target }) => {
          target.result.transaction("records").objectStore("records").getAllKeys().onsuccess = (event) =>
            resolve(event.target.result.map((key) => key.split(":")[0]));
        };
      }),
  );

async function finish({ pane, book }, name = "Continue") {
  await button(pane.log, name).click();
  await pane.card(/^Verified/).waitFor();
  await pane.idle();
  expect([await pane.card(/Applied/).count(), valueIn(await book.calculated(), PROFIT)]).toEqual([1, 800]);
}

test.each(["Stop", "a reload"])("%s keeps the reply so far, the queue and the draft", async (kind) => {
  const { page, pane } = await start({ speakers: { main: [stall, " add a row.", "Yes."] } });
  await pane.send("Explain profit.");
  await pane.log.getByText(stall.text).waitFor();
  await pane.send("Also delete the Inputs sheet");
  await pane.message.fill("Half typed");
  await expect.poll(() => storedKeys(page)).toEqual(expect.arrayContaining(["stream", "draft"]));
  await (kind === "Stop" ? button(pane.root, "Stop").click() : page.reload());
  await button(pane.log, "Continue").waitFor();
  expect(await pane.log.innerText()).toContain(stall.text);
  expect(await queue(pane).innerText()).toContain("Not sent: Also delete");
  expect([await pane.message.inputValue(), await pane.accessibilityFaults()]).toEqual(["Half typed", []]);

  await button(pane.root, "New conversation").click();
  await queue(pane).waitFor({ state: "detached" });
  expect(await pane.message.inputValue()).toBe("");
  await (await pane.show("Conversations")).getByRole("button", { name: /^Explain profit/ }).click();
  await button(pane.log, "Continue").click();
  await pane.log.getByText("Also delete the Inputs sheet").waitFor();
  expect(await pane.message.inputValue()).toBe("Half typed");
});

test.each([
  ["a failed request", { status: 401 }, "Retry"],
  ["a reload", stall, "Continue"],
])("after %s in mid-run, the write stands once and is verified", async (kind, reply, name) => {
  const app = await start({ speakers: { builder: [addProfit, reply, "Built."] } });
  await app.pane.send("/builder add a profit row");
  await app.pane.decide("Approve");
  await expect.poll(() => app.scripted.requests.length).toBe(2);
  if (kind === "a reload") await app.pane.reload({ awaited: ({ running }) => running });
  await button(app.pane.log, name).waitFor();
  await finish(app, name);
});

test("the cap pauses, and after Undo the checklist says so and can be dismissed", async () => {
  const usage = { inputTokens: 20_000, outputTokens: 100 };
  const main = [{ ...calls(steps("in_progress"), ...addProfit.calls), usage }, calls(steps("done"))];
  const app = await start({ speakers: { main } });
  const { pane } = app;
  const cap = (await pane.settings("Advanced")).getByLabel("Token cap per run");
  await cap.fill("1000");
  await cap.blur();
  await pane.show("Chat");
  await pane.send("Add profit.");
  await pane.decide("Approve");
  await pane.log.getByText(/^Paused/).waitFor();
  await pane.settings("Advanced");
  await cap.fill("");
  await cap.blur();
  await pane.show("Chat");
  await finish(app);
  await button(pane.log, "Undo").click();
  const checklist = pane.root.getByRole("region", { name: "Checklist" });
  await checklist.getByText("0 of 1 done · 1 undone").waitFor();
  await button(checklist, "Dismiss the checklist").click();
  await checklist.waitFor({ state: "detached" });
});

test.each(["stops it", "outlives it"])("a second pane follows a run, %s, and goes on with it", async (how) => {
  const first = await start({ speakers: { main: [addProfit] } });
  await first.pane.send("Add profit.");
  await first.pane.awaitedCard.waitFor();
  const second = await first.another();
  const { pane } = second;
  await pane.root.getByText("Running in another pane").waitFor();
  expect(await button(pane.awaitedCard, "Approve").isDisabled()).toBe(true);
  await pane.send("Keep it simple.");
  await queue(first.pane).getByText("Keep it simple.").waitFor();
  expect(await pane.accessibilityFaults()).toEqual([]);
  await (how === "stops it" ? button(pane.root, "Stop").click() : first.page.close());
  await button(pane.log, "Continue").waitFor();
  await button(pane.log, "Continue").click();
  await pane.decide("Approve");
  await pane.card(/^Verified/).waitFor();
  await pane.log.getByText("Keep it simple.").waitFor();
  expect(valueIn(await second.book.calculated(), PROFIT)).toBe(800);
  if (how === "outlives it") return;
  // The first pane's workbook is a copy, which the change did not reach.
  await first.pane.card(/^Verified/).waitFor();
  await first.pane.idle();
  await button(first.pane.log, "Redo").click({ trial: true });
  expect([await first.pane.card(/Applied/).count(), valueIn(await first.book.calculated(), PROFIT)]).toEqual([0, null]);
});

test("panes on two workbooks share settings, and not conversations", async () => {
  const first = await start();
  await first.pane.send("About the first.");
  const { pane } = await first.another({ ...snapshotOf({ Other: { A1: [["Rent", 900]] } }), name: smallModel().name });
  const limit = (await pane.settings("Advanced")).getByLabel(/^Turn limit/);
  const theirs = (await first.pane.settings("Advanced")).getByLabel(/^Turn limit/);
  await limit.fill("7");
  await limit.blur();
  await expect.poll(() => theirs.inputValue()).toBe("7");
  await (await pane.show("Conversations")).getByText("No conversations yet").waitFor();
});

test("in the workbench, a conversation and its undo follow the saved file", async () => {
  const { page, pane, book } = await start({ host: "workbench", speakers: { main: [addProfit] } });
  await pane.send("Add profit.");
  await pane.decide("Approve");
  await pane.card(/^Verified/).waitFor();
  const saved = await book.calculated();
  await page.reload();
  await book.openFile("Test (1).xlsx", saved);
  await button(pane.log, "Undo").click();
  await pane.card(/Undone/).waitFor();
  expect(valueIn(await book.calculated(), PROFIT)).toBe(null);
});

test("a refused Subagent key names its endpoint, and Open settings leads to its form", async () => {
  const { pane } = await start();
  const other = await startModelServer(() => ({ status: 401 }));
  onTestFinished(other.close);
  const settings = await pane.settings("Advanced");
  await settings.getByRole("combobox", { name: "Subagent model" }).selectOption("separate");
  const form = settings.getByRole("form", { name: "Subagent model" });
  await pane.fillModel(form, other.choice);
  await button(form, "Save").click();
  await button(settings.getByRole("heading"), "Advanced").click();
  await pane.show("Chat");
  await pane.send("/explore costs");
  await pane.log.getByRole("link", { name: other.baseUrl }).first().waitFor();
  await button(pane.log, "Open settings").click();
  expect(await form.getByLabel("Endpoint").inputValue()).toBe(other.baseUrl);
  expect(await settings.getByRole("form").count()).toBe(1);
});
