import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { startModelServer } from "./model-server.ts";
import { script } from "./script.ts";

/** A scratch folder, which is both the current and the home folder of the built command line. */
export function commandLine() {
  const folder = mkdtempSync(join(tmpdir(), "crossfoot-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const environment = { PATH: process.env.PATH, HOME: folder, USERPROFILE: folder };
  const put = (name, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  };
  const bytes = (name) => readFileSync(join(folder, name));
  return {
    environment,
    put,
    files: () => readdirSync(folder).sort(),
    /** For a client that starts the command itself. */
    command: (...words) => ({
      command: process.execPath,
      args: [join(inject("cli"), "crossfoot.js"), ...words],
      cwd: folder,
      env: environment,
    }),
    bytes,
    putWorkbook: async (name, snapshot) => put(name, await writeWorkbook(undefined, snapshot, recalculate(snapshot))),
    workbook: (name) => readWorkbook(bytes(name), name),
    async useModel(speakers) {
      const server = await startModelServer(typeof speakers === "function" ? speakers : script(speakers));
      onTestFinished(server.close);
      Object.assign(environment, { OPENAI_BASE_URL: server.baseUrl, CROSSFOOT_MODEL: "scripted" });
      return server;
    },
    run: (...words) =>
      new Promise((resolve) => {
        const command = [join(inject("cli"), "crossfoot.js"), ...words];
        execFile(process.execPath, command, { cwd: folder, env: environment }, (error, out, progress) =>
          resolve({ status: error?.code ?? 0, out, progress }),
        );
      }),
  };
}
