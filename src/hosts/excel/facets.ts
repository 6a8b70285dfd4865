import { memoize } from "es-toolkit";
import { heightOf, type Rect, sizeOf, widthOf } from "../../formula/rect.ts";

/** A part of the format of each cell in a rectangle, in the form that `getCellProperties` and its kin give it. */
export type Look = (row: number, column: number) => object;

/** Asks a range for some settings. The answer is undefined if its cells differ in them, which Excel says by null. */
export type Facet = (range: Excel.Range, rect: Rect) => () => Look | undefined;

/** One cell's font can be mixed too, within its text. */
function shared(rect: Rect, settings: readonly unknown[], look: object): Look | undefined {
  return sizeOf(rect) > 1 && settings.some((setting) => setting === null || setting === "") ? undefined : () => look;
}

const FONT = ["name", "size", "color", "bold", "italic", "underline", "strikethrough"] as const;
const LAYOUT = ["horizontalAlignment", "verticalAlignment", "wrapText", "indentLevel"] as const;

const font: Facet = ({ format }, rect) => {
  const found = format.font.load([...FONT]);
  return () => shared(rect, Object.values(fieldsOf(found, FONT)), { font: fieldsOf(found, FONT) });
};

const fill: Facet = (range, rect) => {
  const found = range.format.fill.load("color,pattern,tintAndShade");
  const first = range.getCell(0, 0).format.fill.load("pattern");
  return () => {
    // Some versions give a null pattern for no fill, so it means that the cells differ only if one of them has one.
    const settings = [found.color, ...(first.pattern ? [found.pattern] : [])];
    return shared(rect, settings, { fill: fieldsOf(found, ["color", "pattern", "tintAndShade"]) });
  };
};

const layout: Facet = ({ format }, rect) => {
  format.load([...LAYOUT, "protection/locked"]);
  return () => {
    const [settings, { locked }] = [fieldsOf(format, LAYOUT), format.protection];
    return shared(rect, [...Object.values(settings), locked], { ...settings, protection: { locked } });
  };
};

const borders: Facet = ({ format }, rect) => {
  const list = format.borders.load("items/sideIndex,items/style,items/weight,items/color");
  return () => {
    const edges = new Map(
      list.items.map((item) => [String(item.sideIndex), fieldsOf(item, ["style", "weight", "color"])]),
    );
    const inside = [
      ...(heightOf(rect) > 1 ? ["InsideHorizontal"] : []),
      ...(widthOf(rect) > 1 ? ["InsideVertical"] : []),
    ];
    const settings = ["EdgeTop", "EdgeBottom", "EdgeLeft", "EdgeRight", ...inside].flatMap((side) => {
      const edge = edges.get(side);
      return edge?.style === "None" ? [] : Object.values(edge ?? {});
    });
    if (!shared(rect, settings, {})) return undefined;
    const lookAt = memoize((outer: string) => {
      const edge = (side: string, within: string) =>
        edges.get(outer.includes(side) ? `Edge${side}` : `Inside${within}`);
      const [top, bottom] = [edge("Top", "Horizontal"), edge("Bottom", "Horizontal")];
      return { borders: { top, bottom, left: edge("Left", "Vertical"), right: edge("Right", "Vertical") } };
    });
    return (row, column) =>
      lookAt(
        (row === rect.top ? "Top" : "") +
          (row === rect.bottom ? "Bottom" : "") +
          (column === rect.left ? "Left" : "") +
          (column === rect.right ? "Right" : ""),
      );
  };
};

export const CELL_FACETS: readonly Facet[] = [font, fill, layout, borders];

export const ROW_FACET: Facet = (range, rect) => {
  range.load("rowHidden,format/rowHeight");
  return () => {
    const { rowHidden, format } = range;
    return shared(rect, [rowHidden, format.rowHeight], { rowHidden, format: fieldsOf(format, ["rowHeight"]) });
  };
};

export const COLUMN_FACET: Facet = (range, rect) => {
  range.load("columnHidden,format/columnWidth,format/useStandardWidth");
  return () => {
    const [{ columnHidden }, format] = [range, fieldsOf(range.format, ["columnWidth", "useStandardWidth"])];
    return shared(rect, [columnHidden, ...Object.values(format)], { columnHidden, format });
  };
};

/** An Office.js object keeps its fields on its prototype, out of the reach of a spread. */
function fieldsOf<Proxy, Key extends keyof Proxy>(proxy: Proxy, keys: readonly Key[]): Record<string, Proxy[Key]> {
  return Object.fromEntries(keys.map((key) => [key, proxy[key]]));
}
