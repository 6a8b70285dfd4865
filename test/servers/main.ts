import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { withSource } from "../bench/with-source.ts";
import { SERVERS } from "./start.ts";

// npm runs scripts from the project's root, and the user typed the path from wherever they were.
const file = resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? "");
if (!process.argv[2] || !existsSync(file)) {
  console.error("Name a model's file.\nUsage: npm run check-servers -- MODEL.gguf");
  process.exit(2);
}

const interrupted = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interrupted.abort());

function fail(what, error) {
  console.log(`  FAILED  ${what}: ${error.message}`);
  process.exitCode = 1;
}

await withSource("/test/servers/checks.ts", async ({ checksOn }) => {
  for (const [name, start] of Object.entries(SERVERS)) {
    const folder = mkdtempSync(join(tmpdir(), "crossfoot-"));
    const finished = new AbortController();
    try {
      const { version, origin } = await start(file, folder, AbortSignal.any([finished.signal, interrupted.signal]));
      console.log(`${name} ${version}`);
      for (const [what, check] of Object.entries(checksOn(origin)))
        await check().then(
          (detail) => console.log(`  passed  ${what}${detail ? ` (${detail})` : ""}`),
          (error) => fail(what, error),
        );
    } catch (error) {
      fail(name, error);
    } finally {
      finished.abort();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
});
