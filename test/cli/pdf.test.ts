import { expect, test } from "vitest";
import { commandLine } from "../support/command-line.ts";
import { smallModel } from "../support/harness.ts";
import { statementPdf } from "../support/pdf.ts";

test("the built command reads and draws an attached PDF, and warns of nothing", async () => {
  const shell = commandLine();
  await shell.putWorkbook("book.xlsx", smallModel());
  shell.put(
    "report.pdf",
    await statementPdf([
      ["Sales", "1,234"],
      ["Costs", "(567)"],
    ]),
  );
  const reads = [{}, { image: true }].flatMap((input) => [
    "read_attachment",
    JSON.stringify({ name: "report.pdf", ...input }),
  ]);
  const { status, out, progress } = await shell.run("tool", "book.xlsx", ...reads, "--attach", "report.pdf");
  expect([status, out]).toEqual([0, expect.stringMatching(/"Costs" \| -567.*Picture of page 1/s)]);
  expect(out + progress).not.toContain("Warning");
});
