import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { statementPdf } from "../support/pdf.ts";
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
  await pane.pickFile(
    button(pane.root, "Attach an image, a table or a PDF"),
    "actuals.csv",
    "Month,Sales\nMay,73519\n",
  );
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
  await hand(pane.root, "drop", [file("notes.docx", "PK"), { ...file("big.png", PNG), size: 4_200_000 }, ...tables]);
  const problems = pane.root.getByRole("alert");
  await problems.getByText("t8.csv was left out: a message takes at most 8").waitFor();
  expect(await problems.innerText()).toMatch(
    /notes.docx cannot be attached.*big.png is 4.0 MB, and the limit is 3.75 MB/s,
  );
  await button(pane.root, "Leave out the attachment t0.csv").click();
  expect(await button(pane.root, /^Leave out the attachment/).count()).toBe(7);
});

test("the user sets a column's reading before sending, and a second file of that name is refused", async () => {
  const { pane, book } = await start({
    speakers: { main: [calls(call("import_attachment", { name: "sales.csv", to: "Inputs!A5" }))] },
  });
  const sales = file("sales.csv", "Month,Sales\n01/01/2026,4\n01/02/2026,5");
  await hand(pane.root, "drop", [sales, file("sales.csv", "Other\n1")]);
  await pane.root.getByText("A file named sales.csv is attached already").waitFor();
  const doubt = pane.root.getByText("could have the day first or the month first");
  await doubt.waitFor();
  await button(pane.root, "How sales.csv is read").click();
  await pane.root.getByLabel('Column A "Month"').selectOption("day_first");
  await doubt.waitFor({ state: "detached" });
  await pane.send("Load these");
  await pane.log.getByText('A "Month": dates, day first').waitFor();
  await pane.decide("Approve");
  expect(valueIn(await book.calculated(), "Inputs!A7")).toBe(46054);
});

test("a file that is dropped before a model is connected says that it waits", async () => {
  const { pane } = await start({ model: "none" });
  await hand(pane.root, "drop", [file("sales.csv", "a,b\n1,2")]);
  await expect.poll(() => pane.root.innerText()).toContain("sales.csv is attached, and waits until a model");
});

test("a PDF is read and drawn within the content policy, and again after a reload", async () => {
  const read = (input) => calls(call("read_attachment", { name: "report.pdf", range: "Page 1", ...input }));
  const { pane, scripted } = await start({ speakers: { main: [read({ image: true }), "Seen.", read({}), "Read."] } });
  const bytes = await statementPdf([
    ["Sales", "1,234"],
    ["Costs", "(567)"],
  ]);
  await pane.pickFile(button(pane.root, /^Attach an image/), "report.pdf", bytes);
  await button(pane.root, "Leave out the attachment report.pdf").waitFor();
  await pane.send("Look at it");
  await pane.log.getByText("Seen.").waitFor();
  expect(scripted.bodies.at(-1)).toContain("data:image/png");
  await pane.reload({});
  await pane.send("Now read it");
  await pane.log.getByText("Read.", { exact: true }).waitFor();
  expect(scripted.bodies.at(-1)).toContain("| -567");
});
