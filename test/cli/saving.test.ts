import { execFile } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { smallModel } from "../support/harness.ts";
import { startModelServer } from "../support/model-server.ts";
import { calls, concern, review, script, write } from "../support/script.ts";
import { valueIn } from "../support/workbooks.ts";

const margin = write("Model!A5", [["Margin", "=B4/B2", "=C4/C2"]]);
const INPUT = Buffer.from(await writeWorkbook(undefined, smallModel(), recalculate(smallModel())));

/** A folder with in.xlsx, and a model that adds a margin. `meanwhile` happens once that is written. */
async function desk({ meanwhile, ...speakers } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "crossfoot-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const at = (name) => join(folder, name);
  writeFileSync(at("in.xlsx"), INPUT, { mode: 0o600 });
  const respond = script({ main: [calls(margin), "Done."], ...speakers });
  let child;
  const server = await startModelServer(
    (request, ...rest) => (server.requests.length === 2 && meanwhile?.(at, child)) || respond(request, ...rest),
  );
  onTestFinished(server.close);
  const env = { HOME: folder, USERPROFILE: folder, OPENAI_BASE_URL: server.baseUrl, CROSSFOOT_MODEL: "scripted" };
  const command = (...words) =>
    new Promise((resolve) => {
      const all = [join(inject("cli"), "crossfoot.js"), ...words];
      child = execFile(process.execPath, all, { cwd: folder, env }, (error, out, progress) =>
        resolve({ status: error ? (error.code ?? error.signal) : 0, out, progress }),
      );
    });
  return {
    at,
    env,
    server,
    command,
    files: () => readdirSync(folder).sort(),
    margin: async (name) => valueIn(await readWorkbook(readFileSync(at(name)), name), "Model!B5"),
    async run(...options) {
      const { status, out, progress } = await command("run", "in.xlsx", "Go", "--approve", "all", "--json", ...options);
      const end = JSON.parse(out.trim().split("\n").at(-1));
      expect(end).toMatchObject({ type: "end", status });
      return { ...end, progress };
    },
  };
}

test("with no --out, a change is saved beside the input, under a free name and as privately", async () => {
  const { at, run, margin } = await desk();
  writeFileSync(at("in.crossfoot.xlsx"), "earlier work");
  expect(await run()).toMatchObject({ status: 0, saved: "in.crossfoot-2.xlsx", original: null });
  expect(await margin("in.crossfoot-2.xlsx")).toBe(0.4);
  expect(readFileSync(at("in.crossfoot.xlsx"), "utf8")).toBe("earlier work");
  expect(readFileSync(at("in.xlsx"))).toEqual(INPUT);
  expect(statSync(at("in.crossfoot-2.xlsx")).mode).toBe(statSync(at("in.xlsx")).mode);
});

test("a run that changed nothing leaves no file", async () => {
  const { run, files } = await desk({ main: ["Nothing to do."] });
  expect([(await run()).saved, files()]).toEqual([null, ["in.xlsx"]]);
});

test("a good verdict replaces the input that --out names, and a bad one keeps the original beside it", async () => {
  const good = await desk();
  expect(await good.run("--out", "in.xlsx")).toMatchObject({ status: 0, saved: "in.xlsx", original: null });
  expect([await good.margin("in.xlsx"), good.files()]).toEqual([0.4, ["in.xlsx"]]);
  const bad = await desk({ reviewer: review([concern("Model!B5", "Wrong.")]) });
  expect(await bad.run("--out", "./in.xlsx")).toMatchObject({ status: 1, original: "in.original.xlsx" });
  expect([await bad.margin("in.xlsx"), readFileSync(bad.at("in.original.xlsx"))]).toEqual([0.4, INPUT]);
});

test("what the user saves during the run is left alone", async () => {
  const { at, run, margin } = await desk({ meanwhile: (at) => writeFileSync(at("in.xlsx"), "the user's save") });
  const end = await run("--out", "in.xlsx");
  expect(end).toMatchObject({ status: 1, verdict: "verified", saved: "in.crossfoot.xlsx" });
  expect(end.progress).toContain("in.xlsx was saved by something else");
  expect([readFileSync(at("in.xlsx"), "utf8"), await margin(end.saved)]).toEqual(["the user's save", 0.4]);
});

test("if the folder of --out goes during the run, the work is saved beside the input", async () => {
  const { at, run, margin } = await desk({ meanwhile: (at) => rmSync(at("results"), { recursive: true }) });
  mkdirSync(at("results"));
  expect(await run("--out", "results/out.xlsx")).toMatchObject({ status: 1, saved: "in.crossfoot.xlsx" });
  expect(await margin("in.crossfoot.xlsx")).toBe(0.4);
});

test("an --out that is read-only or cannot be written is refused before any request", async () => {
  const { at, command, server } = await desk();
  chmodSync(at("in.xlsx"), 0o444);
  for (const words of [
    ["run", "in.xlsx", "Go"],
    ["tool", "in.xlsx", "undo", "{}"],
    ["recalc", "in.xlsx"],
  ])
    expect(await command(...words, "--out", "in.xlsx")).toMatchObject({
      status: 2,
      progress: expect.stringContaining("it is read-only"),
    });
  expect((await command("run", "in.xlsx", "Go", "--out", `${"x".repeat(300)}.xlsx`)).status).toBe(2);
  expect([server.received, readFileSync(at("in.xlsx"))]).toEqual([[], INPUT]);
});

// Windows ends a process that is sent a signal, with no chance to save.
test.skipIf(process.platform === "win32").each(["SIGTERM", "SIGHUP"])("%s after a write saves", async (signal) => {
  const { run, margin } = await desk({
    meanwhile: (_, child) => child.kill(signal) && { hold: new Promise(() => {}) },
  });
  expect(await run("--out", "out.xlsx")).toMatchObject({ status: 1, saved: "out.xlsx" });
  expect(await margin("out.xlsx")).toBe(0.4);
});

test("`tool` keeps the original when it replaces the input after a failed call", async () => {
  const { at, command, margin: marginIn } = await desk();
  const words = [margin.name, JSON.stringify(margin.arguments), "nonsense", "{}"];
  expect((await command("tool", "in.xlsx", ...words, "--approve", "all", "--out", "in.xlsx")).status).toBe(1);
  expect([await marginIn("in.xlsx"), readFileSync(at("in.original.xlsx"))]).toEqual([0.4, INPUT]);
});

test("the key for OPENAI_BASE_URL does not follow --base-url to another host", async () => {
  const { env, run, server } = await desk({ main: ["Hello.", "Hello."] });
  const other = await startModelServer(script({}));
  onTestFinished(other.close);
  env.OPENAI_API_KEY = "key-for-the-first";
  expect((await run("--base-url", other.baseUrl)).progress).toContain("is not sent to --base-url");
  expect(new Set(other.received.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
  await run("--base-url", server.baseUrl);
  expect(server.received.at(-1).headers.authorization).toBe("Bearer key-for-the-first");
});
