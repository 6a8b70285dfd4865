import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** Each workbook as LibreOffice opens and saves it, or undefined where it could not. One process serves them all. */
export function resaveInLibreOffice(files: readonly Uint8Array[]): (Uint8Array | undefined)[] {
  const folder = mkdtempSync(join(tmpdir(), "crossfoot-libreoffice-"));
  try {
    const names = files.map((_, index) => `${index}.xlsx`);
    for (const [index, bytes] of files.entries()) writeFileSync(join(folder, names[index]), bytes);
    const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
    const command = [profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", ...names];
    execFileSync("soffice", command, { cwd: folder, stdio: "ignore" });
    return names
      .map((name) => join(folder, "saved", name))
      .map((path) => (existsSync(path) ? readFileSync(path) : undefined));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
