// Runs before npm's scripts, on a fresh clone too, so it is plain JavaScript and imports no package up front.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ensureBrowser } from "./browser.mjs";

/**
 * When the file, or the newest file below the folder, last changed. 0 if it is missing.
 * @param {string} path
 * @returns {number}
 */
function changedAt(path) {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry?.isDirectory()) return entry?.mtimeMs ?? 0;
  return Math.max(0, ...readdirSync(path).map((name) => changedAt(join(path, name))));
}

/** @type {Record<string, () => unknown>} */
const steps = {
  packages() {
    if (changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json")) return;
    execSync("npm ci --include=dev", { stdio: "inherit" });
  },
  build() {
    const sources = ["src", "public", "playbooks", "vite.config.ts", "package-lock.json"];
    if (changedAt("dist/cli/crossfoot.js") >= Math.max(...sources.map(changedAt))) return;
    execSync("npm run build", { stdio: "inherit" });
  },
  browser: ensureBrowser,
};

for (const name of process.argv.slice(2)) await steps[name]?.();
