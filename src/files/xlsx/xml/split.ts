import { Parser } from "saxen";
import type { RawAttributes } from "./scan.ts";

/** An element as the file spells it: `opening + content + closing` is its exact source. */
export interface ElementSource {
  readonly tag: string;
  readonly attributes: RawAttributes;
  readonly opening: string;
  readonly content: string;
  /** Empty for a self-closing element. */
  readonly closing: string;
}

const TAG = /<[^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*>/y;

function endOfTag(xml: string, start: number): number {
  TAG.lastIndex = start;
  TAG.test(xml);
  return TAG.lastIndex;
}

/** The outermost elements of some XML, and whatever stands between them, without losing a character. */
export function splitXml(xml: string): (ElementSource | string)[] {
  if (!xml.includes("<")) return xml ? [xml] : [];
  const pieces: (ElementSource | string)[] = [];
  let outer = { start: 0, attributes: {} };
  let [cursor, taken, depth] = [0, 0, 0];

  // saxen reports no offsets, but each of its events is at the next "<".
  const advance = (skipped = 0): number => {
    const start = xml.indexOf("<", cursor);
    cursor = start + 1 + skipped;
    return start;
  };
  const open = (_tag: string, attributes: () => RawAttributes): void => {
    const start = advance();
    if (depth++ === 0) outer = { start, attributes: attributes() };
  };
  const close = (tag: string, _decode: unknown, selfClosing: boolean): void => {
    const closingStart = selfClosing ? undefined : advance();
    if (--depth > 0) return;
    const { start, attributes } = outer;
    if (start > taken) pieces.push(xml.slice(taken, start));
    const contentStart = endOfTag(xml, start);
    const contentEnd = closingStart ?? contentStart;
    taken = closingStart === undefined ? contentEnd : endOfTag(xml, closingStart);
    const [opening, closing] = [xml.slice(start, contentStart), xml.slice(contentEnd, taken)];
    pieces.push({ tag, attributes, opening, content: xml.slice(contentStart, contentEnd), closing });
  };

  new Parser()
    .on("openTag", open)
    .on("closeTag", close)
    .on("comment", (text) => advance("!--".length + text.length))
    .on("cdata", (text) => advance("![CDATA[".length + text.length))
    .on("question", (markup) => advance(markup.length - 1))
    .on("attention", (markup) => advance(markup.length - 1))
    .parse(xml);
  return taken < xml.length ? [...pieces, xml.slice(taken)] : pieces;
}
