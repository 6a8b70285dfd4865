import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** Builds into a folder of its own, under node_modules so that unbundled packages still resolve. */
export function buildForTests(project, part: "site" | "cli") {
  const cache = resolve("node_modules/.cache");
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "crossfoot-"));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  const mode = part === "cli" ? "cli" : "production";
  execFileSync(
    process.execPath,
    ["node_modules/vite/bin/vite.js", "build", "--mode", mode, "--outDir", join(folder, part)],
    {
      stdio: "inherit",
      env: { ...process.env, NODE_ENV: "production" },
    },
  );
  project.provide(part, join(folder, part));
  return () => rmSync(folder, { recursive: true, force: true });
}
