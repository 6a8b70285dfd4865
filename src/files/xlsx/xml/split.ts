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
  /** The content, split likewise, if that was asked for. */
  readonly pieces: readonly Piece[] | undefined;
}

export type Piece = ElementSource | string;

/** An element that has begun, or the whole text. */
interface Open {
  readonly start: number;
  readonly contentStart: number;
  readonly attributes: RawAttributes;
  readonly pieces: Piece[];
  /** Where its last piece ends. */
  taken: number;
}

const TAG = /<[^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*>/y;

function endOfTag(xml: string, start: number): number {
  TAG.lastIndex = start;
  TAG.test(xml);
  return TAG.lastIndex;
}

/**
 * The outermost elements of some XML, and whatever stands between them, without losing a character.
 * @param levels how deep to split, which costs less now than another pass later
 */
export function splitXml(xml: string, levels = 1): Piece[] {
  if (!xml.includes("<")) return xml ? [xml] : [];
  const whole: Open = { start: 0, contentStart: 0, attributes: {}, pieces: [], taken: 0 };
  const path = [whole];
  let [cursor, depth] = [0, 0];

  const takeText = (parent: Open, end: number): Piece[] => {
    if (end > parent.taken) parent.pieces.push(xml.slice(parent.taken, end));
    return parent.pieces;
  };
  // saxen reports no offsets, but each of its events is at the next "<".
  const advance = (skipped = 0): number => {
    const start = xml.indexOf("<", cursor);
    cursor = start + 1 + skipped;
    return start;
  };
  const open = (_tag: string, attributes: () => RawAttributes): void => {
    const start = advance();
    if (depth++ >= levels) return;
    const contentStart = endOfTag(xml, start);
    path.push({ start, contentStart, attributes: attributes(), pieces: [], taken: contentStart });
  };
  const close = (tag: string, _decode: unknown, selfClosing: boolean): void => {
    const closingStart = selfClosing ? undefined : advance();
    if (--depth >= levels) return;
    const own = path.pop() ?? whole;
    const parent = path.at(-1) ?? whole;
    const { start, contentStart, attributes } = own;
    const contentEnd = closingStart ?? contentStart;
    const end = closingStart === undefined ? contentEnd : endOfTag(xml, closingStart);
    takeText(parent, start).push({
      tag,
      attributes,
      opening: xml.slice(start, contentStart),
      content: xml.slice(contentStart, contentEnd),
      closing: xml.slice(contentEnd, end),
      pieces: depth + 1 < levels ? takeText(own, contentEnd) : undefined,
    });
    parent.taken = end;
  };

  new Parser()
    .on("openTag", open)
    .on("closeTag", close)
    .on("comment", (text) => advance("!--".length + text.length))
    .on("cdata", (text) => advance("![CDATA[".length + text.length))
    .on("question", (markup) => advance(markup.length - 1))
    .on("attention", (markup) => advance(markup.length - 1))
    .parse(xml);
  return takeText(whole, xml.length);
}
