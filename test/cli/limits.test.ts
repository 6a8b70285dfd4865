import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { commandLine } from "../support/command-line.ts";
import { snapshotOf } from "../support/workbooks.ts";

/** Larger than Node can read at all, so only a refusal made beforehand names our limit. It takes no room on the disk. */
function hugeFile(name) {
  const folder = mkdtempSync(join(tmpdir(), "crossfoot-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), "");
  truncateSync(join(folder, name), 2100 * 2 ** 20);
  return join(folder, name);
}

async function attaching(cli, ...paths) {
  await cli.putWorkbook("book.xlsx", snapshotOf({ S: {} }));
  return cli.run("tool", "book.xlsx", "get_selection", "{}", ...paths.flatMap((path) => ["--attach", path]));
}

const refusal = (words) => ({ status: 2, progress: expect.stringContaining(words) });

test("a file past its limit is refused before it is read", async () => {
  const cli = commandLine();
  expect(await cli.run("audit", hugeFile("a.xlsx"))).toMatchObject(refusal("2100.0 MB, and the limit is 200 MB"));
  expect(await attaching(cli, hugeFile("a.csv"))).toMatchObject(refusal("the limit is 100 MB"));
});

test("two tables of one name are refused", async () => {
  const cli = commandLine();
  for (const month of ["may", "june"]) cli.put(`${month}/bank.csv`, "a,b");
  expect(await attaching(cli, "may/bank.csv", "june/bank.csv")).toMatchObject(refusal("bank.csv is attached already"));
});

test("an error about a tool's arguments shows their control characters", async () => {
  const cli = commandLine();
  await cli.putWorkbook("book.xlsx", snapshotOf({ S: {} }));
  const { out, progress } = await cli.run(
    "tool",
    "book.xlsx",
    "write_range",
    JSON.stringify({ range: "\u001b[2J", fill: 1 }),
  );
  expect(out).toContain("[2J");
  expect(out + progress).not.toContain("\u001b");
});
