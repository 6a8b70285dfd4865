import { LAST_COLUMN, LAST_ROW, type Rect } from "../../../../formula/rect.ts";
import type { Book } from "../../package/book.ts";
import type { Package, Relationship } from "../../package/package.ts";
import { folderOf } from "../../package/paths.ts";
import { namespacesOf, ORDER, pointer } from "../../package/vocabulary.ts";
import { anchorsIn } from "../../read/anchors.ts";
import type { ChartFrame } from "../../read/charts.ts";
import { element, type XmlElement } from "../../xml/element.ts";
import { encodeText } from "../../xml/escape.ts";

const DRAWING_TYPE = "application/vnd.openxmlformats-officedocument.drawing+xml";
const CHART_TYPE = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml";

function marker(name: string, row: number, col: number): XmlElement {
  const marks = { col: Math.min(col, LAST_COLUMN), colOff: 0, row: Math.min(row, LAST_ROW), rowOff: 0 };
  const children = Object.entries(marks).map(([mark, number]) => element(mark, {}, String(number)));
  return element(name, {}, children);
}

const markers = ({ top, left, bottom, right }: Rect): XmlElement[] => [
  marker("from", top, left),
  marker("to", bottom + 1, right + 1),
];

function addDrawing(book: Book, sheetPath: string): string {
  const { drawing, relationships } = namespacesOf(book);
  const path = book.parts.unusedPath(`${folderOf(book.path)}drawings/drawing`);
  book.parts.put(path, DRAWING_TYPE, element("xdr:wsDr", { "xmlns:xdr": drawing.sheet, "xmlns:a": drawing.main }));
  const worksheet = book.parts.xml(sheetPath);
  const link = book.parts.relate(sheetPath, `${relationships}/drawing`, path);
  worksheet.add(element("drawing", pointer(book, worksheet, link)), ORDER.worksheet);
  return path;
}

/** Adds an anchor that shows the chart at `path`, and returns the drawing. `type` is that of their relationship. */
export function addItem(book: Book, sheetPath: string, item: XmlElement, name: string, type: string, path: string) {
  const { parts } = book;
  const drawingPath = parts.related(sheetPath, "drawing")[0]?.path ?? addDrawing(book, sheetPath);
  const [root, link] = [parts.xml(drawingPath), parts.relate(drawingPath, type, path)];
  const id = Math.max(1, ...root.descendants("cNvPr").map((shape) => shape.number("id") ?? 0)) + 1;
  const [frame] = item.descendants("graphicFrame");
  const [shape, shown] = [frame?.descendants("cNvPr")[0], frame?.descendants("chart")[0]];
  // A link on the frame would name a relationship of the drawing that it came from.
  shape?.set({ id, name: encodeText(name) }).remove(shape.child("hlinkClick"));
  const old = shown?.attributeNames.find((attribute) => attribute.endsWith(":id"));
  shown?.set(old ? { [old]: link } : pointer(book, root, link));
  root.add(item);
  return root;
}

export function addFrame(book: Book, sheetPath: string, name: string, rect: Rect, chart: XmlElement): void {
  const { drawing, relationships } = namespacesOf(book);
  const path = book.parts.unusedPath(`${folderOf(book.path)}charts/chart`);
  book.parts.put(path, CHART_TYPE, chart);
  const shown = element("c:chart", { "xmlns:c": drawing.chart });
  const frame = element("graphicFrame", { macro: "", "xmlns:a": drawing.main }, [
    element("nvGraphicFramePr", {}, [element("cNvPr"), element("cNvGraphicFramePr")]),
    element("xfrm", {}, [element("a:off", { x: 0, y: 0 }), element("a:ext", { cx: 0, cy: 0 })]),
    element("a:graphic", {}, [element("a:graphicData", { uri: drawing.chart }, [shown])]),
  ]);
  const anchor = element("twoCellAnchor", {}, [...markers(rect), frame, element("clientData")]);
  addItem(book, sheetPath, anchor, name, `${relationships}/chart`, path);
}

/** Ties the chart to both corners of its cells, however it was anchored. */
export function moveFrame(drawing: XmlElement, { item }: Pick<ChartFrame, "item">, rect: Rect): void {
  const content = (anchor: XmlElement) => [
    ...markers(rect),
    ...anchor.children().filter(({ name }) => !/^(from|to|pos|ext)$/.test(name)),
  ];
  if (/^(oneCell|absolute)Anchor$/.test(item.name)) {
    const tied = element("twoCellAnchor", { editAs: "oneCell" }, content(item));
    drawing.setContent(drawing.children().map((other) => (other === item ? tied : other)));
    return;
  }
  for (const anchor of anchorsIn(item)) if (anchor.name === "twoCellAnchor") anchor.setContent(content(anchor));
}

const holds = (group: XmlElement, frame: XmlElement): boolean => group.descendants("graphicFrame").includes(frame);

/** The innermost group of shapes that the frame is in. */
function groupOf(parent: XmlElement, frame: XmlElement): XmlElement | undefined {
  const group = parent.descendants("grpSp").find((candidate) => holds(candidate, frame));
  return group && (groupOf(group, frame) ?? group);
}

export function removeFrame(parts: Package, drawingPath: string, { item, frame, link }: ChartFrame): void {
  const group = groupOf(item, frame);
  if (group) group.remove(group.children().find((child) => child === frame || holds(child, frame)));
  else parts.xml(drawingPath).remove(item);
  parts.unrelate(drawingPath, link);
}

export function dropEmptyDrawing(parts: Package, sheetPath: string, link: Relationship): void {
  if (parts.xml(link.path).children().length > 0) return;
  parts.xml(sheetPath).remove(parts.xml(sheetPath).child("drawing"));
  parts.unrelate(sheetPath, link);
}
