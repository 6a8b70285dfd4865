import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** Left to itself, LibreOffice trusts the results in a file that Excel wrote. */
const ALWAYS_RECALCULATE = `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Calc/Formula/Load"><prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>`;

/** Each workbook in the format, or undefined where LibreOffice could not open it. One process serves them all. */
function convert(files: readonly Uint8Array[], format: string, recalculate: boolean): (Uint8Array | undefined)[] {
  const folder = mkdtempSync(join(tmpdir(), "crossfoot-libreoffice-"));
  try {
    const names = files.map((_, index) => `${index}.xlsx`);
    for (const [index, bytes] of files.entries()) writeFileSync(join(folder, names[index]), bytes);
    if (recalculate) {
      mkdirSync(join(folder, "profile", "user"), { recursive: true });
      writeFileSync(join(folder, "profile", "user", "registrymodifications.xcu"), ALWAYS_RECALCULATE);
    }
    const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
    const command = [profile, "--headless", "--convert-to", format, "--outdir", "saved", ...names];
    execFileSync("soffice", command, { cwd: folder, stdio: "ignore" });
    return names
      .map((name) => join(folder, "saved", name.replace("xlsx", format)))
      .map((path) => (existsSync(path) ? readFileSync(path) : undefined));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Each workbook as LibreOffice opens and saves it. */
export const resaveInLibreOffice = (files: readonly Uint8Array[], { recalculate = false } = {}) =>
  convert(files, "xlsx", recalculate);

/** The text of each page that LibreOffice prints of each workbook. */
export const printInLibreOffice = (files: readonly Uint8Array[]): string[][] =>
  convert(files, "pdf", false).map((input) =>
    execFileSync("pdftotext", ["-raw", "-", "-"], { input, encoding: "utf8", maxBuffer: 2 ** 28 })
      .split("\f")
      .slice(0, -1),
  );
