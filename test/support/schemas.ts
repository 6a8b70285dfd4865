import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { memoryPages, validateXML } from "xmllint-wasm";

const STEM = "http://schemas.openxmlformats.org";
const SCHEMAS = {
  [`${STEM}/spreadsheetml/2006/main`]: "sml.xsd",
  [`${STEM}/drawingml/2006/chart`]: "dml-chart.xsd",
  [`${STEM}/drawingml/2006/spreadsheetDrawing`]: "dml-spreadsheetDrawing.xsd",
  [`${STEM}/officeDocument/2006/customXml`]: "shared-customXmlDataProperties.xsd",
};
const IMPORTS = Object.entries(SCHEMAS).map(
  ([space, file]) => `<import namespace="${space}" schemaLocation="${file}"/>`,
);
const ALL = `<schema xmlns="http://www.w3.org/2001/XMLSchema">${IMPORTS.join("")}</schema>`;

/** Whether the standard has a schema for the part. It has none for VML, relationships and Microsoft's later parts. */
export function hasSchema(xml) {
  const [root = "", prefix] = /<(?:(\w+):)?\w+\b[^>]*>/.exec(xml.replace(/<[?!].*?>/s, "")) ?? [];
  return new RegExp(`xmlns${prefix ? `:${prefix}` : ""}=["'](.*?)["']`).exec(root)?.[1] in SCHEMAS;
}

/** Without what a reader of the standard alone is told to pass over. */
function withoutExtensions(xml) {
  const ignorable = [...xml.matchAll(/:Ignorable="([^"]*)"/g)].flatMap(([, list]) => list.split(" ").filter(Boolean));
  let [plain, before] = [xml, ""];
  // The innermost first, since they nest.
  while (plain !== before) {
    before = plain;
    plain = plain.replace(/<((?:\w+:)?(?:extLst|AlternateContent))\b[^>]*?(?:\/>|>(?:(?!<\1\b).)*?<\/\1>)/gs, "");
  }
  const prefixes = ["mc", "xml", ...ignorable].join("|");
  return plain
    .replace(new RegExp(`<((?:${prefixes}):\\w+)\\b[^>]*?(?:/>|>.*?</\\1>)`, "gs"), "")
    .replace(/<[^>]*:[^>]*>/g, (tag) => tag.replace(new RegExp(`\\s(?:${prefixes}):\\w+="[^"]*"`, "g"), ""));
}

/** The errors of each part against the ISO/IEC 29500 transitional schemas in `folder`, without their places. */
export async function schemaErrors(folder, parts) {
  const preload = readdirSync(folder).map((fileName) => ({ fileName, contents: readFileSync(join(folder, fileName)) }));
  const xml = parts.map((part, index) => ({ fileName: `${index}.xml`, contents: withoutExtensions(part) }));
  const found = parts.map(() => new Set());
  if (parts.length === 0) return [];
  const { rawOutput } = await validateXML({ xml, schema: ALL, preload, maxMemoryPages: 2 * memoryPages.GiB });
  for (const [, index, message] of rawOutput.matchAll(/^(\d+)\.xml:\d+: (.*)/gm))
    found[index].add(message.replace(/\{http[^}]*\}|Schemas validity error : /g, ""));
  return found.map((errors) => [...errors]);
}
