import type { Area } from "../../../src/formula/address.ts";
import { heightOf, positionsIn } from "../../../src/formula/rect.ts";
import { cellAt, styleAt } from "../../../src/workbook/cells.ts";
import type { Book } from "../book.ts";
import { invalid } from "../refusal.ts";
import { edgeAt, restyle, SIDES } from "../styling.ts";
import { setLines } from "./lines.ts";
import { meaningOf, wordFor } from "./members.ts";

const BLACK = "#000000";
const UNDERLINE = {
  Single: "single",
  Double: "double",
  SingleAccountant: "singleAccounting",
  DoubleAccountant: "doubleAccounting",
  None: undefined,
};
const HORIZONTAL = {
  Left: "left",
  Center: "center",
  Right: "right",
  Fill: "fill",
  Justify: "justify",
  CenterAcrossSelection: "centerAcross",
  Distributed: "distributed",
  General: undefined,
};
const VERTICAL = { Top: "top", Center: "center", Justify: "justify", Distributed: "distributed", Bottom: undefined };
const WEIGHT = { Hairline: "hair", Thin: "thin", Medium: "medium", Thick: "thick" };
const PATTERNED = { Double: "double", Dash: "dashed", Dot: "dotted" };

const colorOf = (color) => (/^#[\da-f]{6}$/i.test(color) ? color.toUpperCase() : invalid(color));
const unless = (usual, value) => (value === usual ? null : value);

function describeEdge(border) {
  if (!border) return { style: "None", weight: "Thin", color: BLACK };
  const weight = wordFor(WEIGHT, border.line) ?? (border.line === "double" ? "Thick" : "Thin");
  return { style: wordFor(PATTERNED, border.line) ?? "Continuous", weight, color: border.color ?? BLACK };
}

/** A file's own record of rich text stands for two runs, the first of them bold. */
export function runsAt(sheet, row, column) {
  const { rich, value } = cellAt(sheet, row, column) ?? {};
  if (!rich?.startsWith("<")) return JSON.parse(rich ?? "[]");
  return [
    { text: value.slice(0, 1), font: { bold: true } },
    { text: value.slice(1), font: {} },
  ];
}

/** One cell's entry in `getCellProperties`. A fill written as "#RRGGBB Gray50" stands for a patterned one. */
export function cellFormat(book: Book, sheet, row, column) {
  const style = styleAt(sheet, row, column) ?? {};
  const { name, size } = book.snapshot.defaultFont;
  const [color, pattern = "Solid"] = style.fill?.split(" ") ?? ["#FFFFFF", "None"];
  const edge = (side) => (book.quirks.sharesBorders ? edgeAt(sheet, row, column, side) : style[SIDES[side].key]);
  return {
    font: {
      name: style.fontName ?? name,
      size: style.fontSize ?? size,
      color: style.fontColor ?? BLACK,
      bold: cellAt(sheet, row, column)?.rich ? null : !!style.bold,
      italic: !!style.italic,
      underline: wordFor(UNDERLINE, style.underline),
      strikethrough: !!style.strikethrough,
    },
    fill: { color, pattern: book.quirks.hidesFillPattern ? null : pattern, tintAndShade: style.fill ? 0 : null },
    borders: Object.fromEntries(Object.keys(SIDES).map((side) => [side, describeEdge(edge(side))])),
    horizontalAlignment: wordFor(HORIZONTAL, style.horizontal),
    verticalAlignment: wordFor(VERTICAL, style.vertical),
    wrapText: !!style.wrap,
    indentLevel: style.indent ?? 0,
    protection: { locked: !style.unlocked, formulaHidden: false },
  };
}

function formattable(book: Book, area: Area) {
  const sheet = book.unprotected(area.sheet);
  book.raiseAt("FormatChanged", area);
  return sheet;
}

export function formatCells(book: Book, area: Area, changeAt) {
  const { rowLines } = formattable(book, area);
  const skips = book.quirks.skipsFilteredRows && heightOf(area) > 1;
  const reached = [...positionsIn(area)].filter(({ row }) => !(skips && rowLines.get(row)?.hidden));
  restyle(
    book,
    area.sheet,
    reached.map(({ row, column }) => ({ row, column, change: changeAt(row, column) })),
  );
}

/** What all the items are, or null. */
function shared(items) {
  const distinct = new Set(items);
  return distinct.size === 1 ? [...distinct][0] : null;
}

/** A setting of the cells of an area, which is null unless they agree. */
function common(book: Book, area: Area, settingOf) {
  const sheet = book.sheet(area.sheet);
  const styles = new Map();
  for (const at of positionsIn(area))
    styles.set(cellAt(sheet, at.row, at.column)?.rich ?? styleAt(sheet, at.row, at.column), at);
  return shared([...styles.values()].map(({ row, column }) => settingOf(cellFormat(book, sheet, row, column))));
}

/** Gives an object properties that are set by `handlers` and read by `read`. */
function setters(handlers, read, object = {}) {
  for (const [name, set] of Object.entries(handlers))
    Object.defineProperty(object, name, { set, get: () => read(name) });
  return object;
}

const BORDERS = ["EdgeTop", "EdgeBottom", "EdgeLeft", "EdgeRight", "InsideVertical", "InsideHorizontal"];

function borderOf(book: Book, area: Area, index: string) {
  const strips = {
    EdgeTop: ["top", { bottom: area.top }],
    EdgeBottom: ["bottom", { top: area.bottom }],
    EdgeLeft: ["left", { right: area.left }],
    EdgeRight: ["right", { left: area.right }],
    InsideHorizontal: ["bottom", { bottom: area.bottom - 1 }],
    InsideVertical: ["right", { right: area.right - 1 }],
  };
  const [side, bounds] = strips[index] ?? invalid(index);
  const { key, facing, down, across } = SIDES[side];
  const draw = (next) => {
    const sheet = formattable(book, area);
    const edges = [...positionsIn({ ...area, ...bounds })].map((at) => ({
      ...at,
      border: next(edgeAt(sheet, at.row, at.column, side) ?? { line: "thin" }),
    }));
    const isInside = index.startsWith("Inside");
    const own = edges.map(({ row, column, border }) => ({ row, column, change: { [key]: border } }));
    const others = edges.map(({ row, column, border }) => ({
      row: row + down,
      column: column + across,
      change: { [facing]: isInside ? border : null },
    }));
    restyle(book, area.sheet, own);
    if (isInside || book.quirks.sharesBorders) restyle(book, area.sheet, others);
  };
  const isPlain = ({ line }) => !wordFor(PATTERNED, line);
  const read = (name) => {
    const sheet = book.sheet(area.sheet);
    const edges = new Set([...positionsIn({ ...area, ...bounds })].map((at) => edgeAt(sheet, at.row, at.column, side)));
    return edges.size === 0 ? describeEdge()[name] : shared([...edges].map((edge) => describeEdge(edge)[name]));
  };
  const handlers = {
    style: (style) =>
      draw((old) =>
        style === "None" ? null : { ...old, line: style === "Continuous" ? "thin" : meaningOf(PATTERNED, style) },
      ),
    weight: (weight) => draw((old) => (isPlain(old) ? { ...old, line: meaningOf(WEIGHT, weight) } : old)),
    color: (color) => draw(({ line }) => (colorOf(color) === BLACK ? { line } : { line, color: colorOf(color) })),
  };
  return setters(handlers, read, { sideIndex: index });
}

export class RangeFormat {
  constructor(
    readonly book: Book,
    readonly area: Area,
    readonly range,
  ) {
    setters(
      {
        horizontalAlignment: (word) => this.#set({ horizontal: meaningOf(HORIZONTAL, word) }),
        verticalAlignment: (word) => this.#set({ vertical: meaningOf(VERTICAL, word) }),
        wrapText: (wrap) => this.#set({ wrap: wrap || null }),
        indentLevel: (indent) => this.#set({ indent: indent || null }),
        // Excel rounds a width to whole pixels.
        columnWidth: (points) => this.#setWidth({ size: Math.round(points / 0.75) * 0.75 }),
        rowHeight: (height) => setLines(book, area, "rows", { height, hidden: false }),
        useStandardWidth: (isStandard) => isStandard && this.#setWidth({}),
      },
      (name) => this.#read(name),
      this,
    );
  }

  #read(name) {
    const { book, area, range: line } = this;
    if (name === "rowHeight") return shared(line.getRowProperties().map(({ format }) => format[name]));
    if (name === "columnWidth" || name === "useStandardWidth")
      return shared(line.getColumnProperties().map(({ format }) => format[name]));
    return common(book, area, (format) => format[name]);
  }

  #set(change) {
    formatCells(this.book, this.area, () => change);
  }

  #setWidth(sized) {
    const sheet = formattable(this.book, this.area);
    const columnLines = new Map(sheet.columnLines);
    for (let column = this.area.left; column <= this.area.right; column++) {
      const { size: _size, hidden: _hidden, ...kept } = columnLines.get(column) ?? {};
      if (Object.keys({ ...kept, ...sized }).length > 0) columnLines.set(column, { ...kept, ...sized });
      else columnLines.delete(column);
    }
    this.book.update({ ...sheet, columnLines });
  }

  autofitRows() {
    setLines(this.book, this.area, "rows", { height: null, hidden: false });
  }

  get font() {
    const usual = this.book.snapshot.defaultFont;
    const handlers = {
      name: (name) => this.#set({ fontName: unless(usual.name, name) }),
      size: (size) => this.#set({ fontSize: unless(usual.size, size) }),
      color: (color) => this.#set({ fontColor: unless(BLACK, colorOf(color)) }),
      bold: (bold) => this.#set({ bold: bold || null }),
      italic: (italic) => this.#set({ italic: italic || null }),
      underline: (word) => this.#set({ underline: meaningOf(UNDERLINE, word) }),
      strikethrough: (struck) => this.#set({ strikethrough: struck || null }),
    };
    return setters(handlers, (name) => common(this.book, this.area, ({ font }) => font[name]));
  }

  get fill() {
    return setters(
      { color: (color) => this.#set({ fill: colorOf(color) }), pattern: undefined, tintAndShade: undefined },
      (name) => common(this.book, this.area, ({ fill }) => fill[name]),
      { clear: () => this.#set({ fill: null }) },
    );
  }

  get borders() {
    const getItem = (index) => borderOf(this.book, this.area, index);
    return Object.defineProperty({ getItem }, "items", { get: () => BORDERS.map(getItem) });
  }

  get protection() {
    const get = () => {
      const sheet = this.book.sheet(this.area.sheet);
      const states = new Set(
        [...positionsIn(this.area)].map(({ row, column }) => !styleAt(sheet, row, column)?.unlocked),
      );
      return states.size === 1 ? states.has(true) : null;
    };
    return Object.defineProperty({}, "locked", { get, set: (locked) => this.#set({ unlocked: !locked || null }) });
  }
}
