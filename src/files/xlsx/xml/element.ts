import { escapeAttribute, escapeXml, isTrue, unescapeXml } from "./escape.ts";
import { localName, scanXml } from "./scan.ts";
import { type ElementSource, type Piece, splitXml } from "./split.ts";

/** An undefined attribute is left out, or removed. */
export type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

type Node = XmlElement | string;

/** An element that can be changed in place. Whatever is not changed is written back exactly as it was read. */
export class XmlElement {
  readonly name: string;
  /** Undefined in an element that we made without one, which takes the prefix of wherever it is put. */
  private prefix: string | undefined;
  private attributes: Record<string, string>;
  /** The opening tag as read, until an attribute changes. */
  private opening: string | undefined;
  private readonly closing: string | undefined;
  /** Source text until something asks for the children, so a large part is parsed only as deep as needed. */
  private content: string | Node[];
  /** That text, if it was split as it was read. */
  private pieces: readonly Piece[] | undefined;

  constructor(source: ElementSource | string) {
    const read = typeof source === "string" ? undefined : source;
    const tag = typeof source === "string" ? source : source.tag;
    this.name = localName(tag);
    this.prefix = read || tag !== this.name ? tag.slice(0, -this.name.length) : undefined;
    this.attributes = read?.attributes ?? {};
    this.opening = read?.opening;
    this.closing = read?.closing;
    this.content = read?.content ?? "";
    this.pieces = read?.pieces;
  }

  get(attribute: string): string | undefined {
    const raw = this.attributes[attribute];
    return raw === undefined ? undefined : unescapeXml(raw);
  }

  number(attribute: string): number | undefined {
    const number = Number.parseFloat(this.attributes[attribute] ?? "");
    return Number.isFinite(number) ? number : undefined;
  }

  flag(attribute: string, byDefault = false): boolean {
    return attribute in this.attributes ? isTrue(this.attributes[attribute]) : byDefault;
  }

  get attributeNames(): string[] {
    return Object.keys(this.attributes);
  }

  /** The `r:id` that points to another part, under any prefix. */
  get relationshipId(): string | undefined {
    return this.get(this.attributeNames.find((name) => name.endsWith(":id")) ?? "");
  }

  /** The content of an element that has no children. */
  get text(): string {
    let content = "";
    scanXml(this.toXml(), { open: () => {}, close: (_name, text) => (content = text) });
    return content;
  }

  children(name?: string): XmlElement[] {
    return this.nodes().filter(
      (node): node is XmlElement => typeof node !== "string" && (name === undefined || node.name === name),
    );
  }

  child(name: string): XmlElement | undefined {
    return this.nodes().find((node): node is XmlElement => typeof node !== "string" && node.name === name);
  }

  descendants(name: string): XmlElement[] {
    return this.children().flatMap((child) => (child.name === name ? [child] : child.descendants(name)));
  }

  set(attributes: Attributes): this {
    for (const name in attributes) {
      const value = attributes[name];
      const text = value === undefined ? undefined : String(typeof value === "boolean" ? Number(value) : value);
      if (text === this.get(name)) continue;
      if (text === undefined) delete this.attributes[name];
      else this.attributes[name] = escapeAttribute(text);
      this.opening = undefined;
    }
    return this;
  }

  /** Text or children, in place of all that it held. */
  setContent(content: string | readonly XmlElement[]): this {
    this.content = typeof content === "string" ? escapeXml(content) : [...content];
    this.pieces = undefined;
    return this;
  }

  /** Adds a child at the end or, given the schema's order of names, where that puts it. */
  add(child: XmlElement, order: readonly string[] = []): XmlElement {
    const nodes = this.nodes();
    const later = nodes.length > 0 ? order.slice(order.indexOf(child.name) + 1) : [];
    const next = later.length ? nodes.findIndex((node) => typeof node !== "string" && later.includes(node.name)) : -1;
    if (next < 0) nodes.push(child);
    else nodes.splice(next, 0, child);
    child.prefix ??= this.prefix;
    return child;
  }

  /** The child of this name, added first if there is none. */
  ensure(name: string, order: readonly string[]): XmlElement {
    return this.child(name) ?? this.add(new XmlElement(name), order);
  }

  remove(...children: (XmlElement | undefined)[]): void {
    this.content = this.nodes().filter((node) => typeof node === "string" || !children.includes(node));
  }

  removeIfEmpty(child: XmlElement | undefined): void {
    if (child?.children().length === 0) this.remove(child);
  }

  /** Turns the children back into text, which takes a tenth of the memory. They can no longer be changed. */
  compact(): void {
    if (typeof this.content !== "string") this.content = this.content.map((node) => xmlOf(node, this.prefix)).join("");
  }

  clone(): XmlElement {
    const copy = new XmlElement(this.name);
    copy.prefix = this.prefix;
    copy.attributes = { ...this.attributes };
    copy.content = this.nodes().map((node) => (typeof node === "string" ? node : node.clone()));
    return copy;
  }

  /** For an element that we made, to stand in a parent of another namespace. */
  withPrefixOf(other: XmlElement): this {
    this.prefix = other.prefix;
    return this;
  }

  toXml(inheritedPrefix = ""): string {
    const prefix = this.prefix ?? inheritedPrefix;
    const content = this.contentXml(prefix);
    if (this.opening && (this.closing || !content)) return this.opening + content + this.closing;
    let start = `<${prefix}${this.name}`;
    for (const name in this.attributes) {
      const raw = this.attributes[name];
      start += ` ${name}="${raw?.includes('"') ? raw.replaceAll('"', "&quot;") : raw}"`;
    }
    return content ? `${start}>${content}</${prefix}${this.name}>` : `${start}/>`;
  }

  private contentXml(prefix: string): string {
    if (typeof this.content === "string") return this.content;
    // Unlike `join`, adding copies no text, which in a large sheet would be copied again at each level.
    return this.content.reduce((xml: string, node) => xml + xmlOf(node, prefix), "");
  }

  private nodes(): Node[] {
    if (typeof this.content === "string") this.content = (this.pieces ?? splitXml(this.content)).map(nodeOf);
    this.pieces = undefined;
    return this.content;
  }
}

const nodeOf = (piece: Piece): Node => (typeof piece === "string" ? piece : new XmlElement(piece));

const xmlOf = (node: Node, prefix?: string): string => (typeof node === "string" ? node : node.toXml(prefix));

/** A worksheet, its `sheetData` and its rows. */
const LEVELS_AT_ONCE = 3;

/** The root element of a document. */
export function parseXml(xml: string): XmlElement {
  const root = splitXml(xml, LEVELS_AT_ONCE)
    .map(nodeOf)
    .find((node) => typeof node !== "string");
  if (!root) throw new Error("no XML element");
  return root;
}

export const element = (name: string, attributes: Attributes = {}, content: string | readonly XmlElement[] = "") =>
  new XmlElement(name).set(attributes).setContent(content);
