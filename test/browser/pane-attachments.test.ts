import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { call, calls } from "../support/script.ts";
import { valueIn } from "../support/workbooks.ts";

const start = paneTests();

const PNG = readFileSync("public/icons/icon-16.png");
const file = (name, content) => ({ name, bytes: [...Buffer.from(content)] });

/** Pastes or drops files, and any text by its type. Returns whether the pane took them. */
const hand = (target, event: "paste" | "drop", files, texts = {}) =>
  target.evaluate(
    (element, { event, files, texts }) => {
      const data = new DataTransfer();
      for (const { name, bytes, size = bytes.length } of files) {
        data.items.add(new File([new Uint8Array(bytes), new Uint8Array(size - bytes.length)], name));
      }
      for (const [type, text] of Object.entries(texts)) data.setData(type, text);
      const given = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      return !element.dispatchEvent(event === "paste" ? new ClipboardEvent(event, given) : new DragEvent(event, given));
    },
    { event, files, texts },
  );

test("a picked table is imported through a card, without the model seeing its numbers", async () => {
  const { pane, book, scripted } = await start({
    speakers: { main: [calls(call("import_attachment", { name: "actuals.csv", to: "Inputs!A5" }))] },
  });
  await pane.pickFile(button(pane.root, "Attach an image or a table"), "actuals.csv", "Month,Sales\nMay,73519\n");
  await button(pane.root, "Leave out the attachment actuals.csv").waitFor();
  await pane.send("Load these");
  await pane.decide("Approve");
  expect(valueIn(await book.calculated(), "Inputs!B6")).toBe(73519);
  expect(scripted.bodies[0]).toContain("actuals.csv");
  expect(scripted.bodies[0]).not.toContain("73519");
  expect(await button(pane.root, /^Leave out the attachment/).count()).toBe(0);
});

test("a pasted image reaches the model with no words, but copied cells paste as text", async () => {
  const { pane, scripted } = await start();
  const image = file("image.png", PNG);
  expect(await hand(pane.message, "paste", [image], { "text/plain": "1\t2", "text/html": "<table>" })).toBe(false);
  expect(await hand(pane.message, "paste", [image])).toBe(true);
  await button(pane.root, "Leave out the attachment image.png").waitFor();
  await button(pane.root, "Send").click();
  await pane.log.getByText("Done.").waitFor();
  expect(await pane.log.getByRole("img", { name: "image.png" }).count()).toBe(1);
  expect(scripted.bodies[0]).toContain(PNG.toString("base64"));
});

test("dropped files that break a limit are refused by name, and the others are kept", async () => {
  const { pane } = await start();
  const tables = Array.from({ length: 9 }, (_, index) => file(`t${index}.csv`, "a,b\n1,2\n"));
  await pane.show("Settings");
  await hand(pane.root, "drop", [file("notes.pdf", "%PDF"), { ...file("big.png", PNG), size: 4_200_000 }, ...tables]);
  const problems = pane.root.getByRole("alert");
  await problems.getByText("t8.csv was left out: a message takes at most 8").waitFor();
  expect(await problems.innerText()).toMatch(
    /notes.pdf cannot be attached.*big.png is 4.0 MB, and the limit is 3.75 MB/s,
  );
  await button(pane.root, "Leave out the attachment t0.csv").click();
  expect(await button(pane.root, /^Leave out the attachment/).count()).toBe(7);
});
