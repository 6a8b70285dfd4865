import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import template from "../../manifest.xml?raw";
import { messageOf } from "../base/wording.ts";
import { TOKEN_PARAMETER } from "../model/included.ts";

const TEMPLATE_SITE = "https://localhost:3000";

/** The address without its last slash. It may have a path, for a site that is served from a folder. */
function siteAt(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "https:") {
    throw new Error(`Excel loads add-ins over HTTPS only. Give an address like https://example.com, not "${address}".`);
  }
  if (url.username || url.password || url.search || url.hash || url.hostname.includes("*")) {
    throw new Error("Give the site's address alone, with no user name, query, fragment or wildcard.");
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

/** Each site has an id of its own, the same every time, so that it can be updated and can sit beside another. */
function idFor(site: string): string {
  const digits = createHash("sha256").update(`crossfoot ${site}`).digest("hex");
  return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

/** With a token, Excel opens the pane at an address that holds it. */
export function manifestFor(address: string, token?: string): string {
  const site = siteAt(address);
  const text = token ? template.replaceAll("/pane/index.html", `$&?${TOKEN_PARAMETER}=${token}`) : template;
  if (site === TEMPLATE_SITE) return text;
  return text
    .replaceAll(TEMPLATE_SITE, () => site.replaceAll("&", "&amp;"))
    .replace(/<Id>[^<]*<\/Id>/, `<Id>${idFor(site)}</Id>`);
}

/** Writes the manifest for a copy of the site at the user's own address. Gives the exit status. */
export async function manifest(origin: string, { out = "crossfoot-manifest.xml" }: { out?: string }): Promise<number> {
  try {
    await writeFile(out, manifestFor(origin));
  } catch (error) {
    console.error(`${out} was not written. ${messageOf(error)}`);
    return 2;
  }
  console.log(`Wrote ${out}. Serve the contents of dist/site at ${siteAt(origin)}/, then give Excel the manifest.`);
  return 0;
}
