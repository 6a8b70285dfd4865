import { expect, test } from "vitest";
import { filing, spread } from "../support/filing.ts";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { calls } from "../support/script.ts";
import { snapshotOf } from "../support/workbooks.ts";

const start = paneTests();

/** Runs in the page. How much of a mark's width and height, as shares of the page's, lies before its right and lower edge. */
const cornerOf = (mark) => {
  const [own, page] = [mark, mark.parentElement].map((element) => element.getBoundingClientRect());
  const frame = mark.closest("[role=group]").getBoundingClientRect();
  return {
    x: Math.round((612 * (own.right - page.left)) / page.width),
    y: Math.round((792 * (own.bottom - page.top)) / page.height),
    isInView: own.left >= frame.left && own.right <= frame.right && own.top >= frame.top && own.bottom <= frame.bottom,
  };
};

test("selecting a tied cell shows its page with the figure marked, and a later edit shows in Findings", async () => {
  const { page, pane, book } = await start({
    workbook: snapshotOf({ Model: {} }),
    speakers: { main: [calls(spread({ B5: 8805 }))] },
  });
  await pane.pickFile(button(pane.root, /^Attach /), "report.pdf", (await filing()).bytes);
  await button(pane.root, "Leave out the attachment report.pdf").waitFor();
  await pane.send("Spread the income statement");
  await pane.decide("Approve");
  await pane.idle();

  const source = pane.root.getByRole("region", { name: "Source of the selected cell" });
  const markAt = async (name, x, y) => {
    const corner = await source.getByRole("img", { name }).evaluate(cornerOf);
    expect(corner.isInView).toBe(true);
    expect(Math.max(Math.abs(corner.x - x), Math.abs(corner.y - y))).toBeLessThan(6);
  };
  book.excel.select("Model!C3");
  await source.getByText("Tied · page 1 of report.pdf").waitFor();
  await source.getByRole("img", { name: "page 1 of report.pdf" }).waitFor();
  await markAt("The cell's figure", 460, 140);
  expect([await pane.overflows(), ...(await pane.accessibilityFaults())]).toEqual([0]);

  book.excel.select("Model!B5");
  await source.getByText("Under another period").waitFor();
  await markAt("The cell's figure", 460, 170);
  await markAt("The figure that the cell's labels name", 380, 170);
  book.excel.select("Model!A5");
  await source.waitFor({ state: "hidden" });

  book.type("Model!B2", 48251);
  const findings = await pane.show("Findings");
  await findings.getByText(/is 48,251, but page 1 of report.pdf has 48,215/).waitFor();

  await button(page, "New conversation").click();
  book.excel.select("Model!C3");
  await source.getByText("As recorded").waitFor();
  expect(await source.innerText()).toContain("has not been checked again");
});
