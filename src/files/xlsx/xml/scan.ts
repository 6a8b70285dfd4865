import { Parser } from "saxen";
import { unescapeXml } from "./escape.ts";

export type RawAttributes = Readonly<Record<string, string>>;

export interface XmlListener {
  /** Attributes are parsed only when asked for, and are still escaped. */
  open(name: string, attributes: () => RawAttributes): void;
  /** `text` is what stood since the last opening tag: the whole content of an element without children. */
  close(name: string, text: string): void;
}

/** Writers choose their own namespace prefixes, and the names that we look for are unambiguous without them. */
export const localName = (tag: string): string => tag.slice(tag.indexOf(":") + 1);

/** One pass that builds no tree, for the parts that hold millions of elements. */
export function scanXml(xml: string, listener: XmlListener): void {
  let text = "";
  new Parser()
    .on("openTag", (tag, attributes) => {
      text = "";
      listener.open(localName(tag), attributes);
    })
    .on("text", (raw) => {
      text += unescapeXml(raw);
    })
    .on("cdata", (literal) => {
      text += literal;
    })
    .on("closeTag", (tag) => listener.close(localName(tag), text))
    .parse(xml);
}
