import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { chardet } from "jschardet";
import { quote } from "../../analysis/reading/notation.ts";
import { UnreadableFile } from "../xlsx/limits.ts";

/** The encodings to guess among, from the detector's names to the web's. */
const GUESSED: Readonly<Record<string, string>> = {
  ascii: "utf-8",
  "utf-8": "utf-8",
  "utf-8-sig": "utf-8",
  "utf-16": "utf-16",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  cp932: "shift_jis",
  cp949: "euc-kr",
  gb18030: "gb18030",
  cp1252: "windows-1252",
  cp1251: "windows-1251",
  cp1253: "windows-1253",
  cp1255: "windows-1255",
  cp1256: "windows-1256",
  cp874: "windows-874",
  big5hkscs: "big5",
};
const OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "big5hkscs"];

/** No word in Latin letters has four accents in a row. Without that hint the detector takes "Cádiz" for Russian. */
const hasOtherScript = (bytes: Uint8Array): boolean =>
  bytes.some((byte, at) => byte >= 0xc0 && [1, 2, 3].every((ahead) => (bytes[at + ahead] ?? 0) >= 0xc0));

function guessEncoding(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: Object.keys(GUESSED),
    excludeEncodings: hasOtherScript(bytes) ? ["cp1252"] : OTHER_SCRIPTS,
    noMatchEncoding: "utf-8",
    compatNames: false,
    // The whole file counts, since its only accent may be in the last row.
    maxBytes: bytes.length,
  });
  return GUESSED[encoding ?? ""] ?? "utf-8";
}

export function decode(bytes: Uint8Array, encoding = guessEncoding(bytes)): { text: string; encoding: string } {
  if (!normalizeEncoding(encoding)) {
    throw new UnreadableFile(
      `${quote(encoding)} is not an encoding. Name one such as utf-8, windows-1251, shift_jis or big5.`,
    );
  }
  return { text: legacyHookDecode(bytes, encoding), encoding };
}
