import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** Left to itself, LibreOffice trusts the results in a file that Excel wrote. */
const ALWAYS_RECALCULATE = `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Calc/Formula/Load"><prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>`;

/** Each workbook as LibreOffice opens and saves it, or undefined where it could not. One process serves them all. */
export function resaveInLibreOffice(
  files: readonly Uint8Array[],
  { recalculate = false } = {},
): (Uint8Array | undefined)[] {
  const folder = mkdtempSync(join(tmpdir(), "crossfoot-libreoffice-"));
  try {
    const names = files.map((_, index) => `${index}.xlsx`);
    for (const [index, bytes] of files.entries()) writeFileSync(join(folder, names[index]), bytes);
    if (recalculate) {
      mkdirSync(join(folder, "profile", "user"), { recursive: true });
      writeFileSync(join(folder, "profile", "user", "registrymodifications.xcu"), ALWAYS_RECALCULATE);
    }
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
