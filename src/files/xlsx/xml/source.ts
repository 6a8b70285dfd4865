import { element, parseXml, type XmlElement } from "./element.ts";

/** Excel gives elements an id for co-authoring, which a copy must not repeat. */
const UNIQUE_ID = / \w+:uid="[^"]*"/g;

function standingAlone(target: XmlElement, ancestors: readonly XmlElement[]): string {
  const xml = target.toXml().replace(UNIQUE_ID, "");
  const declarations = ancestors.flatMap((ancestor) =>
    ancestor.attributeNames
      .filter((name) => name.startsWith("xmlns:") && new RegExp(`[< ]${name.slice("xmlns:".length)}:`).test(xml))
      .map((name) => [name, ancestor.get(name)]),
  );
  return declarations.length > 0 ? parseXml(xml).set(Object.fromEntries(declarations)).toXml() : xml;
}

/**
 * The `source` of a rule, filter or comment: its elements, with the prefixes that their ancestors declare. It needs
 * nothing from the file, so that undo can put the original back after the file has been saved and opened again.
 */
export const sourceOf = (elements: readonly (XmlElement | undefined)[], ancestors: readonly XmlElement[]): string =>
  elements.map((one) => (one ? standingAlone(one, ancestors) : "")).join("");

/** An element whose children are those of the source. It has none when there is no source, or another host's. */
export const parseSource = (source = ""): XmlElement =>
  parseXml(`<source>${source.startsWith("<") ? source : ""}</source>`);

/** A copy that takes the prefix of wherever it is put. */
export function withoutPrefix(original: XmlElement): XmlElement {
  const attributes = Object.fromEntries(original.attributeNames.map((name) => [name, original.get(name)]));
  const children = original.children();
  return element(original.name, attributes, children.length > 0 ? children.map(withoutPrefix) : original.text);
}
