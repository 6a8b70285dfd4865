import { decodeXML } from "entities/decode";

/** Text as an XML parser reports it. saxen's own decoder breaks characters past U+FFFF and keeps CR LF. */
export const unescapeXml = (raw: string): string => decodeXML(raw.includes("\r") ? raw.replace(/\r\n?/g, "\n") : raw);

const hexEscape = (character: string): string =>
  `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;

/** One of these anywhere in a part, and no program opens the file. */
const FORBIDDEN = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** As Excel spells it. The library's escapes would also take the quotation marks in every formula. */
export const escapeXml = (text: string): string =>
  /[&<>]|[^\x20-\ud7ff]/.test(text)
    ? text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replace(FORBIDDEN, hexEscape)
    : text;

export const escapeAttribute = (text: string): string =>
  escapeXml(text).replace(/["\t\n\r]/g, (character) =>
    character === '"' ? "&quot;" : `&#${character.charCodeAt(0)};`,
  );

/** Spreadsheet files spell the characters that XML cannot carry as `_x000D_`, and so must escape that spelling too. */
export const encodeText = (text: string): string =>
  text.replace(/_(?=x[\da-fA-F]{4})|[^\t\n\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, hexEscape);

/** In an attribute, Excel wants line breaks and tabs in its own escapes too, and not as XML's. */
export const encodeLabel = (text: string): string =>
  encodeText(text).replaceAll("\n", "_x000a_").replaceAll("\t", "_x0009_");

export function decodeText(text: string): string {
  if (!text.includes("_x")) return text;
  return text.replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

export const isTrue = (attribute: string | undefined): boolean => attribute === "1" || attribute === "true";
