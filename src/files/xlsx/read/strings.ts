import type { Book } from "../package/book.ts";
import { decodeText } from "../xml/escape.ts";
import { scanXml } from "../xml/scan.ts";

/** Gathers the runs of one string as their elements close, without the phonetic guides that may follow them. */
export class RichText {
  private text = "";
  private lastRunStart = 0;

  close(name: string, content: string): void {
    if (name === "rPh") this.text = this.text.slice(0, this.lastRunStart);
    if (name !== "t") return;
    this.lastRunStart = this.text.length;
    this.text += decodeText(content);
  }

  take(): string {
    const { text } = this;
    this.text = "";
    return text;
  }
}

export function readSharedStrings({ parts, path }: Book): string[] {
  const [link] = parts.related(path, "sharedStrings");
  if (!link) return [];
  const strings: string[] = [];
  const runs = new RichText();
  scanXml(parts.text(link.path), {
    open: () => {},
    close: (name, text) => (name === "si" ? strings.push(runs.take()) : runs.close(name, text)),
  });
  return strings;
}
