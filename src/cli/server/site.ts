import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The built site lies beside the bundled command line's folder, and this code is in that folder or in its assets. */
export function builtSite(): string {
  const folder = ["../site", "../../site"]
    .map((path) => fileURLToPath(new URL(path, import.meta.url)))
    .find((candidate) => existsSync(join(candidate, "pane", "index.html")));
  if (!folder) throw new Error("The site has not been built. Run `npm run build`, then try again.");
  return folder;
}
