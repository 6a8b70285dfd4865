import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../base/wording.ts";
import { addInFolder } from "./server/launch.ts";

const FILE_NAME = "crossfoot-manifest.xml";
const MAC_FOLDER = "Library/Containers/com.microsoft.Excel/Data/Documents/wef";

const numbered = (title: string, steps: string[]) =>
  [title, ...steps.map((step, index) => `  ${index + 1}. ${step}`)].join("\n");

const onTheWeb = (file: string) =>
  numbered("In Excel on the web:", [
    "Open a workbook, then choose Home > Add-ins > More Add-ins > My Add-ins > Upload My Add-in.",
    `Upload ${file}`,
    "Choose Crossfoot on the Home tab. If the browser asks about your local network, allow it.",
  ]);

const onWindows = (file: string) =>
  numbered("In Excel for Windows, once:", [
    `Share the folder ${dirname(file)} with yourself (Properties > Sharing > Share), and copy its network path.`,
    "Choose File > Options > Trust Center > Trust Center Settings > Trusted Add-in Catalogs.",
    "Add the network path as a catalog, tick Show in Menu, and restart Excel.",
    "Choose Home > Add-ins > More Add-ins > Shared Folder > Crossfoot.",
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

/** Puts the manifest where Excel finds it, as far as copying a file can. Gives the steps that are left. */
export async function sideload(manifest: string, platform: NodeJS.Platform, home: string): Promise<string> {
  const file = await save(addInFolder(home), manifest);
  if (platform === "darwin") return `${await onMac(home, manifest, file)}\n\n${onTheWeb(file)}`;
  return platform === "win32" ? `${onWindows(file)}\n\n${onTheWeb(file)}` : onTheWeb(file);
}
