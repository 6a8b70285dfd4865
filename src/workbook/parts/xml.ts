import { parseJson } from "../../base/json.ts";
import type { Snapshot } from "../snapshot.ts";

/** Both hosts keep `Snapshot.parts` in the one custom XML part of this namespace. A workbook without parts has none. */
export const PARTS_NAMESPACE = "urn:crossfoot:1";

const MARKUP_OR_FRAGILE = /[<>&\u007f-\u009f\u2028\u2029\ufffe\uffff]/g;
const BODY = new RegExp(`<parts\\s+xmlns=["']${PARTS_NAMESPACE}["']\\s*>([^<]*)</parts>`);

/** JSON inside one element, because XML cannot hold control characters and its parsers rewrite line ends. */
export function partsToXml(parts: Snapshot["parts"]): string {
  const entries = Object.entries(parts).sort(([a], [b]) => (a < b ? -1 : 1));
  const json = JSON.stringify(entries).replace(
    MARKUP_OR_FRAGILE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `<parts xmlns="${PARTS_NAMESPACE}">${json}</parts>`;
}

const isEntry = (entry: unknown): entry is [string, string] =>
  Array.isArray(entry) && typeof entry[0] === "string" && typeof entry[1] === "string";

/** Undefined when the XML is not ours, or has been damaged. */
export function partsFromXml(xml: string): Snapshot["parts"] | undefined {
  const json = BODY.exec(xml)?.[1]?.replaceAll("&quot;", '"').replaceAll("&apos;", "'");
  const entries = parseJson(json ?? "");
  return Array.isArray(entries) && entries.every(isEntry) ? Object.fromEntries(entries) : undefined;
}
