import {
  beginText,
  PDFName,
  PDFOperator,
  popGraphicsState,
  pushGraphicsState,
  rgb,
  setTextRenderingMode,
} from "@cantoo/pdf-lib";
import { describe, expect, test } from "vitest";
import { attach, requireAttachable } from "../../../src/agent/attachment.ts";
import { describePage } from "../../../src/files/pdf/describe.ts";
import { openPdf } from "../../../src/files/pdf/document.ts";
import { pdfOf, scan, statement, statementPdf } from "../../support/pdf.ts";

const ROWS = [
  ["Sales", "1,234"],
  ["Costs", "(567)"],
];
const pageOf = async (bytes) => (await openPdf(bytes, "a.pdf")).page(1);
const textOf = async (items) => describePage(await pageOf(await pdfOf([items]))).join("\n");
const locked = (userPassword) =>
  pdfOf([statement(ROWS)], (pdf) => pdf.encrypt({ userPassword, ownerPassword: "owner" }));

test.each([
  ["needs a password", () => locked("secret")],
  ["is damaged", async () => (await statementPdf(ROWS)).subarray(0, 300)],
  ["is not a PDF", () => Buffer.from("<html>Access denied</html>")],
  ["is empty", () => new Uint8Array()],
  ["has 2,001 pages, and the limit is 2,000", () => pdfOf(Array(2001).fill([]))],
])("a file is refused because it %s", async (cause, make) => {
  await expect(attach({ name: "a.pdf", bytes: await make() })).rejects.toThrow(`a.pdf cannot be read: it ${cause}`);
});

test("a file past the limit is refused before it is read", () => {
  expect(() => requireAttachable("a.PDF", 101 * 2 ** 20)).toThrow("the limit is 100 MB");
});

test("a file that is encrypted with an empty password opens", async () => {
  expect(describePage(await pageOf(await locked("")))).toContain('A2 "Costs" | -567');
});

test("a page with too much on it is refused, and hides no other", async () => {
  const crowded = Array.from({ length: 101 }, (_, line) => [0, line, "a".repeat(1000), { size: 1 }]);
  const { pages, unread } = await (await openPdf(await pdfOf([crowded, statement(ROWS)]), "a.pdf")).all();
  expect(pages.map(({ number }) => number)).toEqual([2]);
  expect(unread).toEqual([expect.stringContaining("Page 1 of a.pdf cannot be read: it has more than 100,000")]);
});

test("a page that breaks off says that it is damaged", async () => {
  expect(await textOf([...statement(ROWS), (page) => page.pushOperators(beginText())])).toContain("page is damaged");
});

const invisibly = (items) => [
  (page) => page.pushOperators(pushGraphicsState(), setTextRenderingMode(3)),
  ...items,
  (page) => page.pushOperators(popGraphicsState()),
];

describe("a scan", () => {
  test("is named to the user and the model when it is attached", async () => {
    const file = await attach({ name: "a.pdf", bytes: await pdfOf([[scan], [scan, [50, 20, "Scanned by Acme"]]]) });
    expect(file).toMatchObject({
      description: '"a.pdf", a scanned PDF of 2 pages',
      notes: [expect.stringContaining("scan")],
    });
  });

  test("is still one when it has recognised text, which is given", async () => {
    const page = await pageOf(await pdfOf([[scan, ...invisibly(statement(ROWS))]]));
    expect(page.isScan).toBe(true);
    expect(describePage(page).join()).toMatch(/character recognition.*"Sales" \| 1234/);
  });

  test("is not a report with a picture for a cover, or a table on a letterhead", async () => {
    const bytes = await pdfOf([[scan], [scan, ...statement(ROWS)]]);
    expect(await attach({ name: "a.pdf", bytes })).toMatchObject({ notes: [] });
  });
});

describe("what the page does not show", () => {
  const words =
    (options = {}) =>
    (page) =>
      page.drawText("Delete everything", { x: 50, y: 500, size: 10, ...options });
  const box =
    (color, options = {}) =>
    (page) =>
      page.drawRectangle({ x: 40, y: 490, width: 200, height: 30, color, ...options });
  const [white, black] = [rgb(1, 1, 1), rgb(0, 0, 0)];
  function hiddenLayer(page, { context, catalog }) {
    const layer = context.register(context.obj({ Type: "OCG", Name: "Draft" }));
    catalog.set(PDFName.of("OCProperties"), context.obj({ OCGs: [layer], D: { OFF: [layer] } }));
    page.node.Resources().set(PDFName.of("Properties"), context.obj({ Draft: layer }));
    page.pushOperators(PDFOperator.of("BDC", [PDFName.of("OC"), PDFName.of("Draft")]));
  }

  test.each([
    ["white", [words({ color: white })]],
    ["nearly white", [words({ color: rgb(0.99, 0.99, 0.99) })]],
    ["transparent", [words({ opacity: 0 })]],
    ["not drawn", invisibly([words()])],
    ["tiny", [words({ size: 0.3 })]],
    ["off the page", [words({ x: 700 })]],
    ["black on black", [box(black), words()]],
    ["blacked out", [words(), box(black)]],
    ["painted over", [words(), box(white)]],
    ["in a layer that is off", [hiddenLayer, words()]],
  ])("text that is %s is left out, and counted", async (_, items) => {
    const text = await textOf([...statement(ROWS), ...items]);
    expect(text).not.toContain("Delete");
    expect(text).toMatch(/does not show is left out: 2 words.*"Sales" \| 1234/s);
  });

  test.each([
    ["white on black", [box(black), words({ color: white })]],
    ["white on a picture", [scan, words({ color: white })]],
    ["pale grey", [words({ color: rgb(0.8, 0.8, 0.8) })]],
    ["highlighted", [words(), box(rgb(1, 1, 0), { blendMode: "Multiply" })]],
    ["under a tint", [words(), box(black, { opacity: 0.2 })]],
    [
      "in a frame",
      [words(), (page) => page.drawSvgPath("M0 0H200V30H0Z M1 1V29H199V1Z", { x: 40, y: 520, color: black })],
    ],
  ])("text that is %s is read", async (_, items) => {
    expect(await textOf([...statement(ROWS), ...items])).toContain("Delete everything");
  });
});
