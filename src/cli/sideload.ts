import { execFile } from "node:child_process";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { noop } from "es-toolkit";
import { messageOf } from "../base/wording.ts";
import { addInFolder } from "./server/launch.ts";

const FILE_NAME = "crossfoot-manifest.xml";
const MAC_FOLDER = "Library/Containers/com.microsoft.Excel/Data/Documents/wef";
/** Each value here is an add-in's id, with the path of its manifest. */
const DEVELOPER_KEY = "HKCU\\SOFTWARE\\Microsoft\\Office\\16.0\\Wef\\Developer";

const reg = (...given: string[]) => promisify(execFile)("reg", given);
const idIn = (manifest: string) => /<Id>([^<]*)</.exec(manifest)?.[1] ?? "";

const numbered = (title: string, steps: string[]) =>
  [title, ...steps.map((step, index) => `  ${index + 1}. ${step}`)].join("\n");

const onTheWeb = (file: string) =>
  numbered("In Excel on the web:", [
    "Open a workbook, then choose Home > Add-ins > More Settings (or More Add-ins > My Add-ins) > Upload My Add-in.",
    `Upload ${file}`,
    "Choose Crossfoot on the Home tab. If the browser asks about your local network, allow it.",
  ]);

async function save(folder: string, manifest: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  // It holds the launch token, and a file that is only rewritten keeps its old permissions.
  await rm(join(folder, FILE_NAME), { force: true });
  await writeFile(join(folder, FILE_NAME), manifest, { mode: 0o600 });
  return join(folder, FILE_NAME);
}

async function onMac(home: string, manifest: string, file: string): Promise<string> {
  const folder = join(home, MAC_FOLDER);
  const steps = ["Restart Excel and open a workbook.", "Choose Home > Add-ins > Crossfoot."];
  try {
    return numbered(`The manifest is at ${await save(folder, manifest)}. In Excel for Mac:`, steps);
  } catch (error) {
    // macOS asks before one program may write in another's container.
    const title = `Excel's folder could not be written (${messageOf(error)}). In Excel for Mac:`;
    return numbered(title, [`Copy ${file} into ${folder}`, ...steps]);
  }
}

async function onWindows(manifest: string, file: string): Promise<string> {
  try {
    await reg("add", DEVELOPER_KEY, "/v", idIn(manifest), "/t", "REG_SZ", "/d", file, "/f");
    return numbered("The add-in is registered. In Excel for Windows:", [
      "Restart Excel and open a workbook.",
      "Choose Home > Add-ins > Crossfoot.",
    ]);
  } catch (error) {
    // An organisation may forbid editing the registry.
    return numbered(`The add-in could not be registered (${messageOf(error).trim()}). In Excel for Windows, once:`, [
      `Share the folder ${dirname(file)} with yourself (Properties > Sharing > Share), and copy its network path.`,
      "Choose File > Options > Trust Center > Trust Center Settings > Trusted Add-in Catalogs.",
      "Add the network path as a catalog, tick Show in Menu, and restart Excel.",
      "Choose Home > Add-ins > More Add-ins > Shared Folder > Crossfoot.",
    ]);
  }
}

async function savedManifest(home: string): Promise<string | undefined> {
  return readFile(join(addInFolder(home), FILE_NAME), "utf8").catch(() => undefined);
}

/** `reg delete` fails for a value that is not there, in the system's language, so it is looked for first. */
async function unregister(manifest: string): Promise<void> {
  const value = [DEVELOPER_KEY, "/v", idIn(manifest)];
  const isRegistered = await reg("query", ...value).then(Boolean, () => false);
  if (isRegistered) await reg("delete", ...value, "/f");
}

/** Puts the manifest where Excel finds it. Gives the steps that are left. */
export async function sideload(manifest: string, platform: NodeJS.Platform, home: string): Promise<string> {
  const old = await savedManifest(home);
  const file = await save(addInFolder(home), manifest);
  if (platform === "darwin") return `${await onMac(home, manifest, file)}\n\n${onTheWeb(file)}`;
  if (platform !== "win32") return onTheWeb(file);
  // Another port gives another id. Where the registry is closed, registering says so.
  if (old && idIn(old) !== idIn(manifest)) await unregister(old).catch(noop);
  return `${await onWindows(manifest, file)}\n\n${onTheWeb(file)}`;
}

/** Takes back what `sideload` did. Gives what to tell the user. */
export async function unload(platform: NodeJS.Platform, home: string): Promise<string> {
  const manifest = await savedManifest(home);
  if (manifest && platform === "win32") await unregister(manifest);
  for (const folder of [...(platform === "darwin" ? [join(home, MAC_FOLDER)] : []), addInFolder(home)])
    await rm(join(folder, FILE_NAME), { force: true });
  return manifest
    ? "The add-in is removed. Restart Excel. On the web, remove it under Home > Add-ins."
    : "The add-in was not installed from this computer.";
}
