import { expect, test } from "vitest";
import { commandLine } from "../support/command-line.ts";
import { smallModel } from "../support/harness.ts";
import { calls, write } from "../support/script.ts";
import { valueIn } from "../support/workbooks.ts";

const overtype = ["write_range", '{"range":"Model!B2","cells":[[1]]}', "--approve", "all"];

test("a lock from --lock holds for the run, stays in the file, and is listed and lifted", async () => {
  const shell = commandLine();
  await shell.putWorkbook("in.xlsx", smallModel());
  await shell.useModel({ main: [calls(write("Model!B2", [[1]])), calls(write("Model!C2", [[1]]))] });
  const locks = ["--lock", "Model!A:A", "--lock-values", "Model!B4"];
  const run = await shell.run("run", "in.xlsx", "Cut revenue", ...locks, "--approve", "all", "--out", "a.xlsx");
  expect(run.progress).toContain("There is a lock on Model!B4 with its values, and this would move Model!B4");
  const saved = await shell.workbook("a.xlsx");
  expect([valueIn(saved, "Model!B2"), valueIn(saved, "Model!C2")]).toEqual([100, 1]);
  expect(await shell.run("tool", "a.xlsx", ...overtype)).toMatchObject({
    status: 1,
    out: expect.stringMatching(/^Refused/),
  });

  expect((await shell.run("locks", "a.xlsx")).out).toBe("Model!A:A\nModel!B4 with its values\n");
  const lifted = await shell.run("locks", "a.xlsx", "--unlock", "model!$B$4", "--out", "a.xlsx", "--json");
  expect(JSON.parse(lifted.out).locks).toEqual([{ range: "Model!A:A", values: false, state: "held" }]);
  expect((await shell.run("tool", "a.xlsx", ...overtype)).status).toBe(0);
});

test("a lock alone is no change to save, and a bad range is a wrong call", async () => {
  const shell = commandLine();
  await shell.putWorkbook("in.xlsx", smallModel());
  expect(await shell.run("tool", "in.xlsx", ...overtype, "--lock", "Model")).toMatchObject({
    status: 1,
    progress: expect.not.stringContaining("not saved"),
  });
  for (const [words, remedy] of [
    [["tool", "in.xlsx", ...overtype, "--lock", "Modle!A1"], "The sheets are: Model."],
    [["locks", "in.xlsx", "--lock", "Model"], "--out in.xlsx"],
    [["locks", "in.xlsx", "--unlock", "Model!A1", "--out", "in.xlsx"], "The locks: none."],
  ])
    expect(await shell.run(...words)).toMatchObject({ status: 2, progress: expect.stringContaining(remedy) });
});
