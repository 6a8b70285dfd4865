import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { chardet } from "jschardet";
import { quote } from "../../analysis/reading/notation.ts";
import { UnreadableFile } from "../xlsx/limits.ts";

/**
 * The encodings to guess among, from the detector's names to the web's. With Central European, Baltic, Greek or Thai
 * among them, it takes the £, € or no-break space of a Western file for a letter.
 */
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
  cp1254: "windows-1254",
  cp1255: "windows-1255",
  cp1256: "windows-1256",
  big5hkscs: "big5",
};

function guessEncoding(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: Object.keys(GUESSED),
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
