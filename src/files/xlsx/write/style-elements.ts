import type { Snapshot } from "../../../workbook/snapshot.ts";
import type { Style, StyleChange } from "../../../workbook/style.ts";
import { ORDER } from "../package/vocabulary.ts";
import { type Attributes, element, type XmlElement } from "../xml/element.ts";

// Each function here sets only the keys of a change, so theme colours and what a Style does not model survive.

export const rgb = (color: string): Attributes => ({ rgb: `FF${color.slice(1)}` });

export const solidFill = (color: string | null): XmlElement =>
  element("fill", {}, [
    color
      ? element("patternFill", { patternType: "solid" }, [
          element("fgColor", rgb(color)),
          element("bgColor", { indexed: 64 }),
        ])
      : element("patternFill", { patternType: "none" }),
  ]);

/** The format of a conditional rule, which lists only what it changes. Its fill is a background colour. */
export function differentialOf(
  { bold, italic, fontColor, fill }: Style,
  numberFormat: XmlElement | undefined,
): XmlElement {
  const font = [bold && element("b"), italic && element("i"), fontColor && element("color", rgb(fontColor))].flatMap(
    (setting) => setting || [],
  );
  return element("dxf", {}, [
    ...(font.length > 0 ? [element("font", {}, font)] : []),
    ...(numberFormat ? [numberFormat] : []),
    ...(fill ? [element("fill", {}, [element("patternFill", {}, [element("bgColor", rgb(fill))])])] : []),
  ]);
}

export function changeFont(font: XmlElement, change: StyleChange, usual: Snapshot["defaultFont"]): XmlElement {
  const put = <Setting>(name: string, setting: Setting | undefined, spell: (setting: Setting) => Attributes | null) => {
    if (setting === undefined) return;
    font.remove(font.child(name));
    const attributes = spell(setting);
    if (attributes) font.add(element(name, attributes), ORDER.font);
  };
  put("b", change.bold, (on) => on && {});
  put("i", change.italic, (on) => on && {});
  put("strike", change.strikethrough, (on) => on && {});
  put("u", change.underline, (val) => val && { val });
  put("vertAlign", change.script, (val) => val && { val });
  put("sz", change.fontSize, (size) => ({ val: size ?? usual.size }));
  put("color", change.fontColor, (color) => (color ? rgb(color) : null));
  put("name", change.fontName, (name) => ({ val: name ?? usual.name }));
  // Excel prefers the theme's font to the name.
  put("scheme", change.fontName, () => null);
  return font;
}

export function changeBorder(border: XmlElement, change: StyleChange): XmlElement {
  const sides = [
    [border.child("start") ? "start" : "left", change.borderLeft],
    [border.child("end") ? "end" : "right", change.borderRight],
    ["top", change.borderTop],
    ["bottom", change.borderBottom],
  ] as const;
  for (const [name, side] of sides) {
    if (side === undefined) continue;
    const color = side ? [element("color", side.color ? rgb(side.color) : { auto: true })] : [];
    border.ensure(name, ORDER.border).set({ style: side?.line }).setContent(color);
  }
  return border;
}

export function changeAlignment(format: XmlElement, change: StyleChange): void {
  const { horizontal, vertical, wrap, indent, rotation, shrink } = change;
  const settings = Object.entries({
    horizontal: horizontal === "centerAcross" ? "centerContinuous" : horizontal,
    vertical,
    wrapText: wrap,
    indent,
    textRotation: rotation,
    shrinkToFit: shrink,
  }).filter(([, setting]) => setting !== undefined);
  if (settings.length === 0) return;
  const alignment = format.set({ applyAlignment: true }).ensure("alignment", ORDER.xf);
  for (const [name, setting] of settings) alignment.set({ [name]: setting ?? undefined });
}
