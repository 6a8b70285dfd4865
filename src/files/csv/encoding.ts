import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { chardet } from "jschardet";
import { UnreadableFile } from "../xlsx/limits.ts";

/**
 * The encodings to guess among, from the detector's names to the web's. Big5 and the other one-byte code pages are left
 * out, since a Windows-1252 table with few accents is taken for them.
 */
const GUESSED: Readonly<Record<string, string>> = {
  "utf-8": "utf-8",
  "utf-8-sig": "utf-8",
  "utf-16": "utf-16",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  cp1252: "windows-1252",
  cp932: "shift_jis",
  cp949: "euc-kr",
  gb18030: "gb18030",
};

function guessEncoding(bytes: Uint8Array): string {
  // The whole file counts, since its only accent may be in the last row.
  const options = { includeEncodings: Object.keys(GUESSED), compatNames: false, maxBytes: bytes.length };
  return GUESSED[chardet.detect(bytes, options).encoding ?? ""] ?? "utf-8";
}

export function decode(bytes: Uint8Array, encoding = guessEncoding(bytes)): { text: string; encoding: string } {
  if (!normalizeEncoding(encoding)) {
    throw new UnreadableFile(
      `${JSON.stringify(encoding)} is not an encoding. Name one such as utf-8, windows-1251, shift_jis or big5.`,
    );
  }
  return { text: legacyHookDecode(bytes, encoding), encoding };
}
