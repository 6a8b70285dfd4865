import type { Book } from "../package/book.ts";

const NEWER_ERRORS: Record<string, string> = {
  8: "#SPILL!",
  9: "#CONNECT!",
  10: "#BLOCKED!",
  11: "#UNKNOWN!",
  12: "#FIELD!",
  13: "#CALC!",
  14: "#BUSY!",
};

/**
 * Excel saves its newer errors as #VALUE!, with a `vm` number that leads through three parts to the real one.
 * Gives that error by `vm` - 1, and undefined where the cell holds a picture or a linked data type.
 */
export function readNewerErrors({ parts, path }: Book): (string | undefined)[] {
  const metadata = parts.relatedXml(path, "sheetMetadata");
  const blocks = metadata
    ?.children("futureMetadata")
    .find((list) => list.get("name") === "XLRICHVALUE")
    ?.children();
  const values = parts.relatedXml(path, "rdRichValue")?.children() ?? [];
  const structures = parts.relatedXml(path, "rdRichValueStructure")?.children() ?? [];
  return (metadata?.child("valueMetadata")?.children() ?? []).map((record) => {
    const block = blocks?.[record.child("rc")?.number("v") ?? -1];
    const value = values[block?.descendants("rvb")[0]?.number("i") ?? -1];
    const keys = structures[value?.number("s") ?? -1]?.children("k") ?? [];
    return NEWER_ERRORS[value?.children("v")[keys.findIndex((key) => key.get("n") === "errorType")]?.text ?? ""];
  });
}
