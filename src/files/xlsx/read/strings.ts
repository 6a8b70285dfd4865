import type { Book } from "../package/book.ts";
import { decodeText, encodeText, escapeXml } from "../xml/escape.ts";
import { type RawAttributes, scanXml } from "../xml/scan.ts";

/** A text, with its runs and phonetic guides as XML if it has any. */
export type StoredText = string | { readonly value: string; readonly rich: string };

/** Gathers the runs of one string as their elements close. Phonetic guides may follow them, and are not its text. */
export class RichText {
  private text = "";
  private lastRunStart = 0;
  private xml: string | undefined;

  open(name: string, attributes: () => RawAttributes): void {
    if (name === "r" || name === "rPh")
      this.xml ??= this.text && `<t xml:space="preserve">${escapeXml(encodeText(this.text))}</t>`;
    if (this.xml === undefined) return;
    const own = Object.entries(attributes()).filter(([key]) => key === "xml:space" || !/:|^xmlns$/.test(key));
    this.xml += `<${name}${own.map(([key, raw]) => ` ${key}="${raw.replaceAll('"', "&quot;")}"`).join("")}>`;
  }

  close(name: string, content: string): void {
    if (this.xml !== undefined) this.xml += `${name === "t" ? escapeXml(content) : ""}</${name}>`;
    if (name === "rPh") this.text = this.text.slice(0, this.lastRunStart);
    if (name !== "t") return;
    this.lastRunStart = this.text.length;
    this.text += decodeText(content);
  }

  take(): StoredText {
    const { text, xml } = this;
    this.text = "";
    this.xml = undefined;
    return xml === undefined ? text : { value: text, rich: xml };
  }
}

export function readSharedStrings({ parts, path }: Book): StoredText[] {
  const [link] = parts.related(path, "sharedStrings");
  if (!link) return [];
  const strings: StoredText[] = [];
  const runs = new RichText();
  scanXml(parts.text(link.path), {
    open: (name, attributes) => runs.open(name, attributes),
    close: (name, text) => (name === "si" ? strings.push(runs.take()) : runs.close(name, text)),
  });
  return strings;
}
