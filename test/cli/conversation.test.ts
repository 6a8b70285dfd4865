import { expect, test } from "vitest";
import { commandLine } from "../support/command-line.ts";
import { smallModel } from "../support/harness.ts";
import { call, calls, concern, review, speakerOf, write } from "../support/script.ts";
import { snapshotOf, valueIn } from "../support/workbooks.ts";

const KEPT = ["--conversation", "chat.json"];
const lastSent = (server) => JSON.stringify(server.requests.findLast((one) => speakerOf(one) === "main").messages);

test("a plan is made from no file, reviewed, built and undone, a call each", async () => {
  const shell = commandLine();
  const plan = call("submit_plan", { title: "Sales", summary: "One product.", steps: ["Write price and sales."] });
  const build = write("Sheet1!A1", [
    ["Price", 4],
    ["Sales", "=B1*10"],
  ]);
  const server = await shell.useModel({
    main: [calls(plan), calls(build)],
    reviewer: [review([concern("Sheet1!B1", "No currency is given.")])],
  });
  const planned = await shell.run("run", "Model sales at 4 each", "--plan", ...KEPT);
  expect([planned.status, planned.out]).toEqual([0, expect.stringContaining("Write price and sales.")]);
  expect(lastSent(server)).toContain("nobody can answer");

  expect((await shell.run("run", "/review-plan", ...KEPT)).out).toContain("No currency is given.");

  const built = await shell.run("run", "/promote In euros.", ...KEPT, "--approve", "all", "--out", "new.xlsx");
  expect(built.out).toMatch(/^The work is done\.\n\nVerdict: /);
  expect(lastSent(server)).toMatch(/Model sales at 4 each.*No currency is given.*In euros.*promoted this plan/);
  expect(valueIn(await shell.workbook("new.xlsx"), "Sheet1!B2")).toBe(40);

  const undone = await shell.run("run", "new.xlsx", "/undo", ...KEPT, "--out", "new.xlsx", "--json");
  expect(undone.out.trim().split("\n").map(JSON.parse)).toMatchObject([
    { type: "notice", text: expect.stringMatching(/^Undone/) },
    { type: "end", status: 0, verdict: null, cost: { requests: 0 } },
  ]);
  expect(undone.progress).not.toContain("Warning");
  expect(valueIn(await shell.workbook("new.xlsx"), "Sheet1!B2")).toBe(null);
});

test("it keeps attachments and no key, tells of a changed workbook, and refuses another or a damaged file", async () => {
  const shell = commandLine();
  const key = "sk-0123456789abcdef";
  shell.environment.OPENAI_API_KEY = key;
  await shell.putWorkbook("in.xlsx", smallModel());
  await shell.putWorkbook("other.xlsx", snapshotOf({ Rota: { A1: ["Ann", "Monday"] } }));
  shell.put("rates.csv", "Rate\n0.125\n");
  const server = await shell.useModel({
    main: [calls(write("Model!A9", [["Note"]])), "Noted.", calls(call("read_attachment", { name: "rates.csv" }))],
  });
  await shell.run("run", "in.xlsx", `Add a note. ${key}`, ...KEPT, "--approve", "all", "--attach", "rates.csv");
  expect(String(shell.bytes("chat.json"))).toContain("Add a note.");
  expect(String(shell.bytes("chat.json"))).not.toContain(key);

  // The note went to in.crossfoot.xlsx.
  const again = await shell.run("run", "in.xlsx", "And the rate?", ...KEPT);
  expect([again.status, again.out]).toEqual([0, "Done.\n"]);
  expect(again.progress).toMatch(/left off with .*in\.crossfoot\.xlsx/);
  expect(lastSent(server)).toMatch(/no longer has these changes.*changed the workbook.*0\.125/);

  const [kept, requests] = [String(shell.bytes("chat.json")), server.requests.length];
  for (const [workbook, text, message] of [
    ["other.xlsx", kept, "is another workbook"],
    ["in.xlsx", kept.slice(0, -50), "it is damaged"],
    ["in.xlsx", kept.replace("Add a note", "Add a vote"), "it is damaged"],
  ]) {
    shell.put("chat.json", text);
    const { status, progress } = await shell.run("run", workbook, "Go on", ...KEPT);
    expect([status, progress, String(shell.bytes("chat.json"))]).toEqual([2, expect.stringContaining(message), text]);
  }
  expect(server.requests).toHaveLength(requests);
});

test.each([
  [["typo.xlsx", "Go"], "start from a blank workbook with"],
  [["in.xlsx"], "The prompt is missing"],
  [["Go", "--out", "in.xlsx"], "a blank workbook would replace it"],
  [["Go", "--out", "new.xlsx", "--conversation", "new.xlsx"], "is the workbook"],
])("run %j is a wrong call", async (words, message) => {
  const shell = commandLine();
  shell.put("in.xlsx", "kept");
  await shell.useModel({});
  const { status, progress } = await shell.run("run", ...words);
  expect([status, progress]).toEqual([2, expect.stringContaining(message)]);
});
