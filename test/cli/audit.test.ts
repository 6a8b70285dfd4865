import { expect, test } from "vitest";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { apply } from "../../src/workbook/apply.ts";
import { dismissedFindings } from "../../src/workbook/parts/stored-list.ts";
import { commandLine } from "../support/command-line.ts";
import { FAULTS, inheritedModel } from "../support/inherited-model.ts";
import { snapshotOf } from "../support/workbooks.ts";

const linesOf = (out) =>
  out
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("prints a line of JSON a file, with each fix's effect, and exits 1 on an error", async () => {
  const shell = commandLine();
  await shell.putWorkbook("clean.xlsx", inheritedModel([]));
  await shell.putWorkbook("faulty.xlsx", inheritedModel());
  const input = shell.bytes("faulty.xlsx");
  const { status, out, progress } = await shell.run("audit", "clean.xlsx", "faulty.xlsx", "--json");
  const [clean, faulty] = linesOf(out);
  expect(status).toBe(1);
  expect(progress).toContain("faulty.xlsx (2 of 2)");
  expect(clean).toMatchObject({ file: "clean.xlsx", findings: [], coverage: { sheets: 5, notScanned: [] } });
  expect(faulty.findings.map(({ cells }) => cells[0])).toEqual(
    expect.arrayContaining(FAULTS.map(({ cells }) => cells)),
  );
  expect(faulty.findings.find(({ rule }) => rule === "flipped-sign")).toMatchObject({
    severity: "warning",
    cells: ["Model!G8"],
    fix: "=G6-G7",
    message: expect.stringContaining("The fix calculates"),
    proved: true,
  });
  expect(shell.bytes("faulty.xlsx")).toEqual(input);
});

test("exits 0 on warnings alone, and lets no cell write to the terminal", async () => {
  const shell = commandLine();
  const label = "Total\u001b[2J\u009b31m";
  await shell.putWorkbook(
    "in.xlsx",
    snapshotOf({
      S: {
        A1: [
          ["Rent", 412],
          ["Power", 133],
          [label, 545],
        ],
      },
    }),
  );
  const { status, out } = await shell.run("audit", "in.xlsx");
  expect(status).toBe(0);
  expect(out).toContain("warning  pasted-total  S!B3  (Total\\u001b[2J\\u009b31m)");
  expect(out).toContain("expected  =SUM(B1:B2)");
  expect(out.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  expect(linesOf((await shell.run("audit", "in.xlsx", "--json")).out)[0].findings[0].label).toBe(label);
});

test("calculates a file that has no saved results", async () => {
  const shell = commandLine();
  const snapshot = snapshotOf({ S: { A1: [40, "=A1*0", "=A1/B1"] } });
  shell.put("in.xlsx", await writeWorkbook(undefined, snapshot, snapshot));
  const { status, out } = await shell.run("audit", "in.xlsx", "--json");
  expect(status).toBe(1);
  expect(linesOf(out)[0].findings).toMatchObject([{ rule: "error-value", cells: ["S!C1"] }]);
});

test("goes on past files that it cannot read, and exits 2", async () => {
  const shell = commandLine();
  shell.put("text.xlsx", "not a workbook");
  await shell.putWorkbook("faulty.xlsx", inheritedModel());
  const { status, out, progress } = await shell.run("audit", "missing.xlsx", "text.xlsx", "faulty.xlsx", "--json");
  expect(status).toBe(2);
  expect(progress).toContain("Cannot read missing.xlsx");
  expect(linesOf(out).map(({ file }) => file)).toEqual(["faulty.xlsx"]);
});

test("honours the findings that were dismissed in the workbook", async () => {
  const shell = commandLine();
  const faulty = snapshotOf({ S: { A1: ["Unit cost", 40, 0, "=B1/C1"] } });
  await shell.putWorkbook("open.xlsx", faulty);
  const open = await shell.run("audit", "open.xlsx", "--json");
  const [{ id }] = linesOf(open.out)[0].findings;
  await shell.putWorkbook("dismissed.xlsx", apply(faulty, dismissedFindings.write(faulty, [id])));
  const dismissed = await shell.run("audit", "dismissed.xlsx");
  expect([open.status, dismissed.status]).toEqual([1, 0]);
  expect(dismissed.out).toContain("Left out: 1 finding dismissed");
});

test("an audit of a text file says which columns it could not read, and how to set them", async () => {
  const shell = commandLine();
  shell.put("sales.csv", "Month,Sales\n01/02/2025,10\n01/03/2025,12\n");
  const { out, progress } = await shell.run("audit", "sales.csv", "--json");
  expect(linesOf(out)).toHaveLength(1);
  expect(progress).toMatch(/Column A "Month" is left as text.*\n.*start from a blank workbook/);
});
