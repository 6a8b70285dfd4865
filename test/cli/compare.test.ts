import { expect, test } from "vitest";
import { commandLine } from "../support/command-line.ts";
import { forecast, insertRows, revised } from "../support/versions.ts";
import { setCells } from "../support/workbooks.ts";

const MARKUP = '<img src="https://example.com/x" onerror=alert(1)>';

async function twoVersions() {
  const shell = commandLine();
  const edits = [setCells("Inputs!A1", [[MARKUP, 11]]), insertRows("Inputs", 1, 2)];
  await shell.putWorkbook("old.xlsx", forecast());
  await shell.putWorkbook("new.xlsx", revised(forecast(), edits));
  return shell;
}

test("prints the changes and the bridges as JSON, writes a page in which text stays text, and exits 1", async () => {
  const shell = await twoVersions();
  const { status, out } = await shell.run(
    "compare",
    "old.xlsx",
    "new.xlsx",
    "--output",
    "Model!B2",
    "--json",
    "--report",
    "r.html",
  );
  expect(status).toBe(1);
  expect(JSON.parse(out)).toMatchObject({
    structure: [{ kind: "inserted", what: "rows", old: null, new: "Inputs!1:2" }],
    changes: [
      { kind: "input", old: "Inputs!B1", new: "Inputs!B3", before: 10, after: 11 },
      { kind: "label", after: MARKUP },
    ],
    bridges: [
      { output: "Model!B2", from: 1000, to: 1100, steps: [{ cells: ["Inputs!B3"], delta: 100 }], unexplained: 0 },
    ],
  });
  const page = String(shell.bytes("r.html"));
  expect(page).toContain("&lt;img");
  expect(page).not.toMatch(/<img|<script|<link/);
});

test("exits 0 if nothing differs, and 2 with the cause for what cannot be read or is not there", async () => {
  const shell = await twoVersions();
  shell.put("broken.xlsx", "PK\u0003\u0004 and no more");
  const [same, broken, output, report] = await Promise.all([
    shell.run("compare", "old.xlsx", "old.xlsx"),
    shell.run("compare", "old.xlsx", "broken.xlsx"),
    shell.run("compare", "old.xlsx", "new.xlsx", "--output", "Summary!B2"),
    shell.run("compare", "old.xlsx", "new.xlsx", "--report", "old.xlsx"),
  ]);
  expect(same).toMatchObject({ status: 0, out: expect.stringContaining("No differences.") });
  expect(broken).toMatchObject({
    status: 2,
    progress: expect.stringContaining("broken.xlsx: it is cut short or damaged"),
  });
  expect(output).toMatchObject({ status: 2, progress: expect.stringContaining("Summary") });
  expect(report).toMatchObject({ status: 2, progress: expect.stringContaining("End its name in .html") });
});
