import { type Book, tabsOf } from "../package/book.ts";
import type { Package } from "../package/package.ts";
import { escapeAttribute, escapeXml, unescapeXml } from "../xml/escape.ts";

/** `home` is the sheet that the formula belongs to, and is absent for a name. */
type Follow = (formula: string, home: string | undefined) => string;

const ATTRIBUTES = `(?:\\s+[\\w:.-]+\\s*=\\s*(?:"[^"]*"|'[^']*'))*\\s*`;
const FORMULA_ELEMENTS =
  "f|formula[12]?|definedName|calculatedColumnFormula|totalsRowFormula|Fmla(?:Link|Range|Pict|Txbx|Group)";
const FORMULA_TEXT = new RegExp(`(<(?:\\w+:)?(?:${FORMULA_ELEMENTS})${ATTRIBUTES}>)([^<]+)`, "g");

/** Links within the workbook, text boxes and pictures that show cells, and form controls. */
const LINKING_TAG = new RegExp(
  `<(?:\\w+:)?(?:hyperlink|sp|cameraTool|formControlPr|controlPr|Relationship)${ATTRIBUTES}/?>`,
  "g",
);
const LINK =
  /(\s(?:(?:location|textlink|cellRange|linkedCell|listFillRange|fmla(?:Link|Range|Txbx|Group))="|Target="#))([^"]+)/g;

const HOLDS_FORMULAS = /^(drawing|vmlDrawing|chart|chartEx|chartUserShapes|table|ctrlProp)$/;

function partsUnder(parts: Package, sheetPath: string): Set<string> {
  const paths = new Set([sheetPath]);
  for (const path of paths)
    for (const link of parts.related(path)) if (HOLDS_FORMULAS.test(link.kind)) paths.add(link.path);
  return paths;
}

function followIn(xml: string, follow: (formula: string) => string): string {
  const replacer = (escaped: (text: string) => string) => (whole: string, start: string, raw: string) => {
    const formula = `=${unescapeXml(raw)}`;
    const followed = follow(formula);
    return followed === formula ? whole : start + escaped(followed.slice(1));
  };
  return xml
    .replace(FORMULA_TEXT, replacer(escapeXml))
    .replace(LINKING_TAG, (tag) =>
      tag.includes(':id="') && tag.includes("location") ? tag : tag.replace(LINK, replacer(escapeAttribute)),
    );
}

/**
 * Rewrites every formula in the file where it stands, as the file spells it: in cells, names, rules, tables, charts,
 * sparklines, hyperlinks and controls. A hyperlink that has a relationship leads to another file, and is left.
 */
export function followFormulas(book: Book, follow: Follow): void {
  const { parts } = book;
  for (const { name, link } of tabsOf(book)) {
    for (const path of link ? partsUnder(parts, link.path) : []) {
      for (const holder of parts.withLinks(path))
        parts.rewrite(holder, (xml) => followIn(xml, (formula) => follow(formula, name)));
    }
  }
  parts.rewrite(book.path, (xml) => followIn(xml, (formula) => follow(formula, undefined)));
}
