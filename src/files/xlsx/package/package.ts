import { type Attributes, element, parseXml, type XmlElement } from "../xml/element.ts";
import type { Archive } from "./archive.ts";
import { extensionOf, relationshipsPath, relativeTarget, resolve } from "./paths.ts";

export interface Relationship {
  readonly id: string;
  /** The last word of its type, which is the same in strict and transitional files. */
  readonly kind: string;
  readonly path: string;
}

const CONTENT_TYPES = "[Content_Types].xml";
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const RELATIONSHIPS_NAMESPACE = "http://schemas.openxmlformats.org/package/2006/relationships";
const RELATIONSHIPS_TYPE = "application/vnd.openxmlformats-package.relationships+xml";

/** The parts of an Office file, with their relationships and content types. The package itself has the path "". */
export class Package {
  /** `source` is the root as it was read, to tell whether it has changed. */
  private readonly opened = new Map<string, { readonly root: XmlElement; readonly source?: string }>();

  /** Their paths are not used again, since sheet ids and sources may still give them. */
  private readonly removed = new Set<string>();

  constructor(private readonly archive: Archive) {}

  has(path: string): boolean {
    return this.opened.has(path) || this.archive.has(path);
  }

  text(path: string): string {
    const opened = this.opened.get(path);
    if (opened) return opened.root.toXml();
    const bytes = this.archive.read(path);
    if (!bytes) throw new Error(`${path} is missing`);
    const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
    return new TextDecoder(encoding).decode(bytes);
  }

  /** The part's root element. Changes made to it are saved. */
  xml(path: string): XmlElement {
    const known = this.opened.get(path);
    if (known) return known.root;
    const root = parseXml(this.text(path));
    this.opened.set(path, { root, source: root.toXml() });
    return root;
  }

  /** Changes a part as text. If that changes anything, elements that were taken from it earlier no longer count. */
  rewrite(path: string, change: (text: string) => string): void {
    const text = this.text(path);
    const changed = change(text);
    if (changed === text) return;
    const declaration = path.endsWith(".vml") ? "" : DECLARATION;
    this.opened.delete(path);
    this.archive.write(path, new TextEncoder().encode(declaration + changed.replace(/^<\?xml.*?\?>\s*/, "")));
  }

  /** The part's path, and that of its relationships if it has any. */
  withLinks(path: string): string[] {
    return [path, relationshipsPath(path)].filter((one) => this.has(one));
  }

  /** The parts that `source` points to, without external targets and those that the file lacks. */
  related(source: string, kind?: string): Relationship[] {
    const path = relationshipsPath(source);
    return (this.has(path) ? this.xml(path).children() : [])
      .filter((link) => link.get("TargetMode") !== "External")
      .map((link) => ({
        id: link.get("Id") ?? "",
        kind: link.get("Type")?.split("/").at(-1) ?? "",
        path: resolve(source, link.get("Target") ?? ""),
      }))
      .filter((link) => (kind === undefined || link.kind === kind) && this.has(link.path));
  }

  relatedXml(source: string, kind: string): XmlElement | undefined {
    const [link] = this.related(source, kind);
    return link && this.xml(link.path);
  }

  /** The first free path such as `xl/tables/table3.xml`, given `xl/tables/table`. */
  unusedPath(stem: string, extension = "xml"): string {
    for (let number = 1; ; number++) {
      const path = `${stem}${number}.${extension}`;
      if (!this.has(path) && !this.removed.has(path)) return path;
    }
  }

  /** Adds or replaces a part. */
  put(path: string, contentType: string, root: XmlElement): void {
    if (!this.has(path)) this.declare(path, contentType);
    this.opened.set(path, { root });
  }

  /** Adds a part that is not handled as XML. */
  putBytes(path: string, contentType: string, bytes: Uint8Array): void {
    this.declare(path, contentType);
    this.archive.write(path, bytes);
  }

  bytes(path: string): Uint8Array {
    const root = this.opened.get(path)?.root;
    return (!root && this.archive.read(path)) || new TextEncoder().encode(DECLARATION + this.text(path));
  }

  typeOf(path: string): string {
    return (this.contentTypeOf(path) ?? this.defaultTypeOf(path))?.get("ContentType") ?? "application/xml";
  }

  linkTypeOf(source: string, id: string): string {
    const links = this.xml(relationshipsPath(source)).children();
    return links.find((link) => link.get("Id") === id)?.get("Type") ?? "";
  }

  /** The targets of a part's relationships as they are written, outside the package too, by id. */
  targetsOf(source: string): Map<string, string> {
    const path = relationshipsPath(source);
    const links = this.has(path) ? this.xml(path).children() : [];
    return new Map(links.map((link) => [link.get("Id") ?? "", link.get("Target") ?? ""]));
  }

  /** Returns the new relationship's id. */
  relate(source: string, type: string, path: string): string {
    return this.addLinks(source, [{ Type: type, Target: relativeTarget(source, path) }])[0] ?? "";
  }

  /** Returns the id of each target's new relationship. */
  relateOutside(source: string, type: string, targets: readonly string[]): Map<string, string> {
    const distinct = [...new Set(targets)];
    const links = distinct.map((Target) => ({ Type: type, Target, TargetMode: "External" }));
    return new Map(this.addLinks(source, links).map((id, index) => [distinct[index] ?? "", id]));
  }

  /** Removes the hyperlinks that the part no longer names, whose addresses would otherwise stay in the file. */
  dropUnusedLinks(source: string): void {
    const path = relationshipsPath(source);
    if (!this.has(path)) return;
    const named = new Set([...this.text(source).matchAll(/:id\s*=\s*["']([^"']*)/g)].map(([, id]) => id));
    const isUsed = (link: XmlElement) => !link.get("Type")?.endsWith("/hyperlink") || named.has(link.get("Id"));
    const links = this.xml(path);
    if (!links.children().every(isUsed)) links.setContent(links.children().filter(isUsed));
  }

  /** Removes a relationship, then its part and what that points to, as far as nothing else needs them. */
  unrelate(source: string, { id, path }: Relationship): void {
    const links = this.xml(relationshipsPath(source));
    links.remove(links.children().find((link) => link.get("Id") === id));
    if (this.reachable().has(path)) return;
    for (const link of this.related(path)) this.unrelate(path, link);
    for (const gone of [path, relationshipsPath(path)]) {
      this.contentTypes().remove(this.contentTypeOf(gone));
      this.removed.add(gone);
      this.opened.delete(gone);
      this.archive.delete(gone);
    }
  }

  toBytes(): Uint8Array {
    for (const [path, { root, source }] of this.opened) {
      const xml = root.toXml();
      if (xml !== source) this.archive.write(path, new TextEncoder().encode(DECLARATION + xml));
    }
    return this.archive.toBytes();
  }

  private addLinks(source: string, added: readonly Attributes[]): string[] {
    if (added.length === 0) return [];
    const path = relationshipsPath(source);
    if (!this.has(path))
      this.put(path, RELATIONSHIPS_TYPE, element("Relationships", { xmlns: RELATIONSHIPS_NAMESPACE }));
    const [links, taken] = [this.xml(path), this.targetsOf(source)];
    let number = taken.size;
    return added.map((attributes) => {
      do number++;
      while (taken.has(`rId${number}`));
      links.add(element("Relationship", { Id: `rId${number}`, ...attributes }));
      return `rId${number}`;
    });
  }

  private declare(path: string, ContentType: string): void {
    const types = this.contentTypes();
    const [Extension, byDefault] = [extensionOf(path), this.defaultTypeOf(path)];
    if (byDefault?.get("ContentType") === ContentType) return;
    types.remove(this.contentTypeOf(path));
    if (byDefault || Extension === "xml") types.add(element("Override", { PartName: `/${path}`, ContentType }));
    else types.add(element("Default", { Extension, ContentType }), ["Default", "Override"]);
  }

  private reachable(): Set<string> {
    const paths = new Set([""]);
    for (const path of paths) for (const link of this.related(path)) paths.add(link.path);
    return paths;
  }

  private contentTypes(): XmlElement {
    if (!this.has(CONTENT_TYPES)) {
      const root = element("Types", { xmlns: "http://schemas.openxmlformats.org/package/2006/content-types" }, [
        element("Default", { Extension: "rels", ContentType: RELATIONSHIPS_TYPE }),
        element("Default", { Extension: "xml", ContentType: "application/xml" }),
      ]);
      this.opened.set(CONTENT_TYPES, { root });
    }
    return this.xml(CONTENT_TYPES);
  }

  private defaultTypeOf(path: string): XmlElement | undefined {
    const types = this.contentTypes().children("Default");
    return types.find((type) => type.get("Extension")?.toLowerCase() === extensionOf(path));
  }

  private contentTypeOf(path: string): XmlElement | undefined {
    const overrides = this.contentTypes().children("Override");
    return overrides.find((override) => override.get("PartName")?.toLowerCase() === `/${path.toLowerCase()}`);
  }
}
