import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];
const APPLICATIONS = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  "C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe",
];

/** @param {string} command */
const onPath = (command) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, command));

/** The Chromium that browser tests drive: `CHROMIUM_PATH`, an installed one, or Playwright's own. */
export async function findBrowser() {
  const { chromium } = await import("playwright-core");
  const candidates = [process.env.CHROMIUM_PATH ?? "", ...COMMANDS.flatMap(onPath), ...APPLICATIONS];
  return [...candidates, chromium.executablePath()].find((path) => existsSync(path));
}

export async function ensureBrowser() {
  if (await findBrowser()) return;
  console.error("No Chromium found. Installing one for the browser tests.");
  const canUseApt = process.getuid?.() === 0 && onPath("apt-get").some((path) => existsSync(path));
  if (canUseApt) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    execFileSync("apt-get", ["update", "-qq"], { stdio: "inherit", env });
    execFileSync("apt-get", ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-liberation"], {
      stdio: "inherit",
      env,
    });
  }
  if (await findBrowser()) return;
  execFileSync(process.execPath, ["node_modules/playwright-core/cli.js", "install", "chromium"], { stdio: "inherit" });
}
