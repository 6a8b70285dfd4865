import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { button, hasFocus } from "../support/pane-page.ts";
import { HOSTS, held, paneTests } from "../support/pane-tests.ts";
import { call, calls, concern, review, spawn, speakerOf, write } from "../support/script.ts";
import { valueIn } from "../support/workbooks.ts";

const start = paneTests();
const at = (cells) => `'Profit and loss'!${cells}`;
const fill = (cells, formula) => call("write_range", { range: at(cells), fill: formula });
const profits = async (book) => {
  const snapshot = await book.calculated();
  return [valueIn(snapshot, at("B5")), valueIn(snapshot, at("C5"))];
};

describe.each(HOSTS)("on the %s host", (host) => {
  test("a request is explored, built, approved, reviewed, fixed and reviewed again before its summary", async () => {
    const { page, pane, book, scripted } = await start({
      host,
      speakers: {
        main: [
          calls(spawn(["explore", "Find revenue and costs"])),
          calls(spawn(["builder", "Add profit"])),
          "All perfect!",
        ],
        explore: [
          calls(call("inspect_workbook", { scope: "sheet", sheet: "Profit and loss" })),
          "They are rows 3 and 4.",
        ],
        builder: [calls(write(at("A5"), [["Profit"]]), fill("B5:C5", "=B3+B4")), "Added."],
        reviewer: [review([concern(at("B5:C5"), "Costs are added, not subtracted.")]), review()],
        fix: [calls(fill("B5:C5", "=B3-B4"))],
        summary: "Profit is in Profit and loss!B5:C5.",
      },
    });
    await pane.send("Add a profit row");

    await pane
      .card(/Needs your approval · from Builder/)
      .getByText("=B3+B4")
      .waitFor();
    await button(pane.log, /spawn_subagent Explore Finished · 2 turns/).click();
    await pane.log.getByText("They are rows 3 and 4.").waitFor();
    expect(await profits(book)).toEqual([null, null]);
    await pane.decide("Approve");

    const firstRound = pane.card("Verification, round 1");
    await firstRound.getByText("Costs are added, not subtracted.").waitFor();
    await button(firstRound, /^Enlarge/)
      .first()
      .click();
    expect(
      await page
        .getByRole("dialog")
        .getByRole("img")
        .evaluate((image) => image.naturalWidth),
    ).toBeGreaterThan(50);
    await button(page, "Close").click();
    expect(await pane.awaitedCard.getByRole("deletion").innerText()).toBe("=B3+B4");
    expect(await pane.awaitedCard.getByRole("insertion").innerText()).toBe("=B3-B4");
    expect(await profits(book)).toEqual([3200, 4800]);
    const fix = await pane.decide("Approve");

    const summary = pane.card("Verified Reviewed by scripted");
    await summary.getByRole("link", { name: "Profit and loss!B5:C5" }).click();
    await expect.poll(book.selection).toBe("Profit and loss!B5:C5");
    expect(await profits(book)).toEqual([800, 1200]);
    expect(await pane.card("Verification, round").count()).toBe(2);
    expect(scripted.requests.map(speakerOf).filter((speaker) => speaker === "reviewer")).toHaveLength(2);
    expect(await pane.root.textContent()).not.toMatch(/All perfect|Looks right|\[Crossfoot\]/);

    await button(summary, /^Review record/).click();
    const [record] = await Promise.all([page.waitForEvent("download"), button(summary, "Export as HTML").click()]);
    expect(readFileSync(await record.path(), "utf8")).toContain("Costs are added, not subtracted.");

    await button(fix, "Undo").click();
    await button(fix, "Redo").click();
    await button(fix, "Undo run (2)").click();
    await summary.getByText("2 changes of this run are no longer in the workbook.").waitFor();
    expect(await profits(book)).toEqual([null, null]);
  });

  test("a card goes stale when the user edits its cells, and their edit stays", async () => {
    const { pane, book } = await start({ host, speakers: { main: [calls(write("Inputs!B1", [[25]]))] } });
    await pane.send("Raise the price");
    await pane.awaitedCard.waitFor();
    await book.type("Inputs!B1", "30");
    await pane.card("Stale, not applied").getByText("changed after this was proposed").waitFor();
    expect(await button(pane.log, "Approve").count()).toBe(0);
    expect(valueIn(await book.calculated(), at("B3"))).toBe(3000);
  });
});

test("Stop with a card open changes nothing, gives back a queued message, and the conversation goes on", async () => {
  const { pane, book } = await start({ speakers: { main: [calls(write("Inputs!B1", [[25]])), "Still here."] } });
  await pane.send("Raise the price");
  await pane.awaitedCard.waitFor();
  await pane.send("And the cost");
  await button(pane.root, "Stop").click();
  await pane.card("Stopped, not applied").waitFor();
  expect(valueIn(await book.calculated(), "Inputs!B1")).toBe(20);

  await button(pane.root, "Edit this message").click();
  expect(await pane.message.inputValue()).toBe("And the cost");
  await pane.message.press("Enter");
  await pane.log.getByText("Still here.").waitFor();
});

test("the focus lands on a card, where Enter approves nothing, and a denial carries its reason", async () => {
  const { page, pane, book, scripted } = await start({ speakers: { main: [calls(write(at("B3"), [[5]]))] } });
  await pane.send("Overtype revenue");
  await expect.poll(() => hasFocus(pane.awaitedCard)).toBe(true);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Space");
  await pane.awaitedCard.getByText("Replaces formulas").waitFor();
  await pane.awaitedCard.getByRole("textbox").fill("Keep it live");
  await page.keyboard.press("Enter");
  await pane.idle();
  expect(await hasFocus(pane.card("Denied"))).toBe(true);
  expect(scripted.bodies.at(-1)).toContain("Keep it live");
  expect(valueIn(await book.calculated(), at("B3"))).toBe(2000);
});

test("a card does not take the focus from someone typing", async () => {
  const { hold, release } = held();
  const { pane } = await start({ speakers: { main: [{ ...calls(write("Inputs!B1", [[25]])), hold }] } });
  await pane.send("Raise the price");
  await pane.message.pressSequentially("and also");
  release();
  await button(pane.root, "Show").waitFor();
  expect(await hasFocus(pane.message)).toBe(true);
  await button(pane.root, "Show").click();
  expect(await hasFocus(pane.awaitedCard)).toBe(true);
});

test("concurrent Builders' cards queue, and a double click approves only the first", async () => {
  const builder = ({ messages }) => {
    if (messages.at(-1).role === "tool") return "Done.";
    return calls(
      JSON.stringify(messages).includes("the price") ? write("Inputs!B1", [[25]]) : write("Inputs!B2", [[15]]),
    );
  };
  const { page, pane } = await start({
    speakers: { main: [calls(spawn(["builder", "Set the price"], ["builder", "Set the cost"]))], builder },
  });
  await pane.send("Update the inputs");
  // Both are queued for a moment, until the first has had its targets read.
  await pane.awaitedCard.waitFor();
  await pane.card(/Queued · from Builder \d/).waitFor();
  await pane.decide("Approve");
  await button(pane.awaitedCard, "Approve").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await pane.decide("Deny");
  expect(await pane.card("Applied").count()).toBe(1);
});

test("Approve all shows in every view, does not cover a card with a warning, and turns off in one click", async () => {
  const { pane } = await start({
    speakers: {
      main: [
        calls(write("Inputs!B1", [[25]])),
        calls(write("Inputs!B2", [[15]])),
        calls(call("update_workbook_memory", { notes: "- Prices are in euros." })),
        calls(write("Inputs!B1", [[26]])),
      ],
    },
  });
  await pane.send("Update the inputs");
  await pane.decide("Approve all");
  await pane.awaitedCard.getByText("Prices are in euros.").waitFor();
  expect(await pane.card("Applied").count()).toBe(2);
  expect(await button(pane.awaitedCard, "Approve all").count()).toBe(0);

  await pane.show("Settings");
  await pane.root.getByRole("tab", { name: "Waiting for you: Chat" }).waitFor();
  await button(pane.root, "Turn off").click();
  await pane.show("Chat");
  await pane.decide("Approve");
  await pane.card(/Write Inputs!B1 Needs your approval/).waitFor();
});

test("while a cell is being edited the pane says so, and then carries on", async () => {
  const { pane, book } = await start({ speakers: { main: [calls(write("Inputs!B1", [[25]]))] } });
  await pane.send("Raise the price");
  await pane.awaitedCard.waitFor();
  book.excel.startEditing();
  await button(pane.awaitedCard, "Approve").click();
  const banner = pane.root.getByText("Finish editing the cell.");
  await banner.waitFor();
  book.excel.stopEditing();
  await pane.card("Applied").waitFor();
  expect(await banner.count()).toBe(0);
  expect(valueIn(await book.calculated(), at("B3"))).toBe(2500);
});
