import { formatPosition, parseRect } from "../../../formula/address.ts";
import type { Comment } from "../../../workbook/objects.ts";
import { topLeft } from "../../../workbook/shift/rules.ts";
import type { Package } from "../package/package.ts";
import { notedCell, shapesIn } from "../vml.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";
import { sourceOf } from "../xml/source.ts";

/** A thread also has a note, which stands in for it in older versions of Excel. */
export function commentText(note: XmlElement, firstMessage: XmlElement | undefined): string {
  if (firstMessage) return decodeText(firstMessage.child("text")?.text ?? "");
  const runs = (note.child("text")?.children() ?? []).filter(({ name }) => name === "r" || name === "t");
  return runs.map((run) => decodeText((run.child("t") ?? run).text)).join("");
}

function boxesOf(parts: Package, sheetPath: string): Map<string, string> {
  const shapes = parts.related(sheetPath, "vmlDrawing").flatMap(({ path }) => shapesIn(parts.text(path)));
  return new Map(
    shapes.flatMap((shape) => {
      const cell = notedCell(shape);
      return cell ? [[formatPosition(cell), shape]] : [];
    }),
  );
}

export function readComments(parts: Package, sheetPath: string): Comment[] {
  const root = parts.relatedXml(sheetPath, "comments");
  if (!root) return [];
  const authors = root.child("authors")?.children() ?? [];
  const messages = parts.relatedXml(sheetPath, "threadedComment")?.children("threadedComment") ?? [];
  const boxes = boxesOf(parts, sheetPath);
  return (root.child("commentList")?.children() ?? []).flatMap((note) => {
    const rect = parseRect(note.get("ref") ?? "");
    if (!rect) return [];
    const cell = topLeft(rect);
    const thread = messages.filter((message) => message.get("ref") === note.get("ref"));
    const box = element("box", {}, boxes.get(formatPosition(cell)));
    return {
      ...cell,
      text: commentText(note, thread[0]),
      source: sourceOf([note, authors[note.number("authorId") ?? 0], ...thread, box], [root]),
    };
  });
}
