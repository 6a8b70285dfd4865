import { memoize, once } from "es-toolkit";
import type { Snapshot } from "../../../workbook/snapshot.ts";
import { changeStyle, type Style, type StyleChange, styleKey } from "../../../workbook/style.ts";
import type { Book } from "../package/book.ts";
import { folderOf } from "../package/paths.ts";
import { ensurePart, ORDER } from "../package/vocabulary.ts";
import { readNumberFormats, readStyles, type Styles, styleElements } from "../read/styles.ts";
import { element, parseXml, type XmlElement } from "../xml/element.ts";
import { encodeText } from "../xml/escape.ts";
import { withoutPrefix } from "../xml/source.ts";
import { changeAlignment, changeBorder, changeFont, differentialOf, solidFill } from "./style-elements.ts";

const FIRST_CUSTOM_FORMAT = 164;
const PLAIN = { numFmtId: 0, fontId: 0, fillId: 0, borderId: 0 };
/** Built-in formats that show the reader's own currency, where a code with `$` must stay dollars. */
const DEPENDS_ON_REGION = [5, 6, 7, 8, 42, 44];

/** The entries that Excel expects at the head of each list. */
const requiredEntries = ({ name, size }: Snapshot["defaultFont"]): Record<string, XmlElement[]> => ({
  fonts: [element("font", {}, [element("sz", { val: size }), element("name", { val: name })])],
  fills: [solidFill(null), element("fill", {}, [element("patternFill", { patternType: "gray125" })])],
  borders: [
    element("border", {}, [element("left"), element("right"), element("top"), element("bottom"), element("diagonal")]),
  ],
  cellStyleXfs: [element("xf", PLAIN)],
  cellXfs: [element("xf", { ...PLAIN, xfId: 0 })],
  cellStyles: [element("cellStyle", { name: "Normal", xfId: 0, builtinId: 0 })],
});

/** The workbook's style sheet, made or completed if need be. */
export function ensureStyleSheet(book: Book, defaultFont: Snapshot["defaultFont"]): XmlElement {
  const root = ensurePart(book, book.path, "styles", `${folderOf(book.path)}styles.xml`, "styleSheet");
  for (const [name, entries] of Object.entries(requiredEntries(defaultFont))) {
    const list = root.ensure(name, ORDER.styleSheet);
    const missing = entries.slice(list.children().length);
    for (const entry of missing) list.set({ count: entries.length }).add(entry);
  }
  return root;
}

function changeBetween(from: Style | undefined, to: Style | undefined): StyleChange {
  const keys = Object.keys({ ...from, ...to }) as (keyof Style)[];
  const changed = keys.filter((key) => styleKey({ [key]: from?.[key] }) !== styleKey({ [key]: to?.[key] }));
  return Object.fromEntries(changed.map((key) => [key, to?.[key] ?? null]));
}

/** Gives styles their numbers in the file, adding to the style sheet only what it lacks. */
export class StyleNumbers {
  /** The style sheet as it was before this save. */
  readonly read: Styles;

  private readonly styles: (Style | undefined)[];
  private readonly known = memoize((_: Style | undefined) => new Map<string, number>());
  private readonly styleSheet = once(() => ensureStyleSheet(this.book, this.read.defaultFont));
  private readonly list = memoize((name: string) => {
    const entries = styleElements(this.styleSheet(), name);
    return { entries, numbers: new Map(entries.map((entry, number) => [entry.clone().toXml(), number])) };
  });

  constructor(private readonly book: Book) {
    this.read = readStyles(book);

    this.styles = [...this.read.byIndex];
  }

  /** The format that is like number `base` but for `style`. `quoted` keeps its text text when someone edits the cell. */
  derive(base: number, style: Style | undefined, quoted = false): number {
    const numbers = this.known(style);
    const key = `${base} ${quoted}`;
    const number = numbers.get(key) ?? this.make(base, changeBetween(this.styles[base], style), quoted);
    numbers.set(key, number);
    return number;
  }

  /** The number of a conditional rule's format. */
  differential(format: XmlElement): number {
    return this.numberOf("dxfs", format);
  }

  newDifferential(style: Style = {}): number {
    const code = style.numberFormat;
    const format =
      code === undefined
        ? undefined
        : element("numFmt", { numFmtId: this.formatId(code), formatCode: encodeText(code) });
    return this.differential(differentialOf(style, format));
  }

  private make(base: number, change: StyleChange, quoted: boolean): number {
    if (Object.keys(change).length === 0 && !quoted) return base;
    const format = this.copy("cellXfs", base);
    const [fontId, borderId] = [format.number("fontId") ?? 0, format.number("borderId") ?? 0];
    const font = changeFont(this.copy("fonts", fontId), change, this.read.defaultFont);
    const border = changeBorder(this.copy("borders", borderId), change);
    const { numberFormat, fill, pattern, unlocked } = change;
    if (this.differs("fonts", fontId, font)) format.set({ fontId: this.numberOf("fonts", font), applyFont: true });
    if (this.differs("borders", borderId, border)) {
      format.set({ borderId: this.numberOf("borders", border), applyBorder: true });
    }
    if (fill !== undefined || pattern !== undefined) {
      const color = fill === undefined ? (this.styles[base]?.fill ?? null) : fill;
      const entry = pattern ? withoutPrefix(parseXml(pattern)) : solidFill(color);
      format.set({ fillId: this.numberOf("fills", entry), applyFill: true });
    }
    if (numberFormat !== undefined) {
      format.set({ numFmtId: this.formatId(numberFormat ?? "General"), applyNumberFormat: true });
    }
    if (unlocked !== undefined) {
      format.set({ applyProtection: true }).ensure("protection", ORDER.xf).set({ locked: !unlocked });
    }
    if (quoted) format.set({ quotePrefix: true });
    changeAlignment(format, change);
    const number = this.numberOf("cellXfs", format);
    this.styles[number] = changeStyle(this.styles[base], change);
    return number;
  }

  private formatId(code: string): number {
    const formats = [...readNumberFormats(this.styleSheet())];
    const [id] = formats.find(([id, other]) => other === code && !DEPENDS_ON_REGION.includes(id)) ?? [];
    if (id !== undefined) return id;
    const numFmtId =
      Math.max(FIRST_CUSTOM_FORMAT - 1, ...formats.map(([other]) => other), ...this.otherFormatIds()) + 1;
    this.numberOf("numFmts", element("numFmt", { numFmtId, formatCode: encodeText(code) }));
    return numFmtId;
  }

  /** Conditional formats and tables number their formats from the same series. */
  private otherFormatIds(): number[] {
    return styleElements(this.styleSheet(), "dxfs").map((format) => format.child("numFmt")?.number("numFmtId") ?? 0);
  }

  private copy(name: string, number: number): XmlElement {
    const { entries } = this.list(name);
    const entry = entries[number] ?? entries[0];
    if (!entry) throw new Error(`The style sheet has no ${name}.`);
    return entry.clone();
  }

  private differs(name: string, number: number, entry: XmlElement): boolean {
    return this.copy(name, number).toXml() !== entry.toXml();
  }

  private numberOf(name: string, entry: XmlElement): number {
    const { entries, numbers } = this.list(name);
    const xml = entry.toXml();
    const known = numbers.get(xml);
    if (known !== undefined) return known;
    numbers.set(xml, entries.length);
    this.styleSheet()
      .ensure(name, ORDER.styleSheet)
      .set({ count: entries.push(entry) })
      .add(entry);
    return entries.length - 1;
  }
}
