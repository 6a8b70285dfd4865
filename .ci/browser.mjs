import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

/** The Chromium that browser tests drive: `CHROMIUM_PATH`, an installed one, or Playwright's own. */
export async function findBrowser() {
  // Imported here, since this file is loaded before the packages are installed.
  const [{ Launcher }, { chromium }] = await Promise.all([import("chrome-launcher"), import("playwright-core")]);
  const installed = () => {
    try {
      return Launcher.getInstallations();
    } catch {
      // On Linux, finding none is an error.
      return [];
    }
  };
  return [process.env.CHROMIUM_PATH ?? "", ...installed(), chromium.executablePath()].find((path) => existsSync(path));
}

export async function ensureBrowser() {
  if (await findBrowser()) return;
  console.error("No Chromium found. Installing one for the browser tests.");
  const canUseApt = process.getuid?.() === 0 && existsSync("/usr/bin/apt-get");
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
