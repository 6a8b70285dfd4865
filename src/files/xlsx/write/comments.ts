import { formatPosition } from "../../../formula/address.ts";
import type { Comment } from "../../../workbook/objects.ts";
import { type Book, partsOfTabs } from "../package/book.ts";
import type { Package } from "../package/package.ts";
import { folderOf } from "../package/paths.ts";
import { ensurePart, ORDER } from "../package/vocabulary.ts";
import { commentText } from "../read/comments.ts";
import { shapesIn } from "../vml.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { encodeText } from "../xml/escape.ts";
import { parseSource } from "../xml/source.ts";
import { addBoxes, legacyDrawing, type NoteBox, PICTURE, removeBoxes } from "./note-boxes.ts";
import { fitted } from "./rule-elements.ts";
import type { Saving, SheetChange } from "./saving.ts";

const AUTHOR = "Crossfoot";
const THREADS = {
  namespace: "http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments",
  relationship: "http://schemas.microsoft.com/office/2017/10/relationships/threadedComment",
  contentType: "application/vnd.ms-excel.threadedcomments+xml",
};

function ensureThreads({ parts, path: bookPath }: Book, sheetPath: string): XmlElement {
  const existing = parts.relatedXml(sheetPath, "threadedComment");
  if (existing) return existing;
  const path = parts.unusedPath(`${folderOf(bookPath)}threadedComments/threadedComment`);
  parts.put(path, THREADS.contentType, element("ThreadedComments", { xmlns: THREADS.namespace }));
  parts.relate(sheetPath, THREADS.relationship, path);
  return parts.xml(path);
}

/** A thread needs its people in the workbook, and can stand in one cell only. */
function canHoldThread(book: Book, messages: readonly XmlElement[]): boolean {
  const people = book.parts.relatedXml(book.path, "person")?.children() ?? [];
  const others = partsOfTabs(book, "threadedComment").flatMap(({ path }) => book.parts.xml(path).children());
  const has = (list: readonly XmlElement[], id: string | undefined) => list.some((entry) => entry.get("id") === id);
  return messages.every((message) => has(people, message.get("personId")) && !has(others, message.get("id")));
}

function authorNumber(notes: XmlElement, name: string): number {
  const list = notes.ensure("authors", ORDER.comments);
  if (!list.children().some(({ text }) => text === name)) list.add(element("author", {}, name));
  return list.children().findIndex(({ text }) => text === name);
}

/** The text takes the font of the last run, since the first is most often the author's name in bold. */
function setText(note: XmlElement, text: string, firstMessage: XmlElement | undefined): void {
  const body = note.ensure("text", ["text", "commentPr"]);
  const font = body.children("r").at(-1)?.children("rPr") ?? [];
  body.setContent([element("r", {}, [...font, element("t", { "xml:space": "preserve" }, encodeText(text))])]);
  // Mentions are kept by their place in the text.
  firstMessage?.setContent([element("text", {}, encodeText(text))]);
}

function addComment(book: Book, sheetPath: string, comment: Comment): NoteBox {
  const original = parseSource(comment.source);
  const source = canHoldThread(book, original.children("threadedComment")) ? original : parseSource();
  const path = book.parts.unusedPath(`${folderOf(book.path)}comments`);
  const notes = ensurePart(book, sheetPath, "comments", path, "comments");
  const messages = source.children("threadedComment");
  const ref = formatPosition(comment);
  const old = source.child("comment");
  const note = old ? fitted(old, notes, book) : element("comment");
  if (!old || commentText(old, messages[0]) !== comment.text) setText(note, comment.text, messages[0]);
  note.set({ ref, authorId: authorNumber(notes, source.child("author")?.text ?? AUTHOR) });
  notes.ensure("commentList", ORDER.comments).add(note);
  for (const message of messages)
    ensureThreads(book, sheetPath).add(message.set({ ref }), ["threadedComment", "extLst"]);
  return { ...comment, original: source.child("box")?.text };
}

function removeComments(parts: Package, sheetPath: string, addresses: ReadonlySet<string>): void {
  const lists = [
    parts.relatedXml(sheetPath, "comments")?.child("commentList"),
    parts.relatedXml(sheetPath, "threadedComment"),
  ];
  for (const list of lists) list?.remove(...list.children().filter((entry) => addresses.has(entry.get("ref") ?? "")));
  removeBoxes(parts, sheetPath, addresses);
}

/** Removes the parts that the last comment has left. */
export function dropEmptyComments(parts: Package, sheetPath: string): void {
  for (const link of parts.related(sheetPath)) {
    const entry = { comments: "comment", threadedComment: "threadedComment" }[link.kind];
    if (entry && parts.xml(link.path).descendants(entry).length === 0) parts.unrelate(sheetPath, link);
  }
  const drawing = legacyDrawing(parts, sheetPath);
  if (!drawing || shapesIn(parts.text(drawing.path)).length > 0) return;
  parts.xml(sheetPath).remove(parts.xml(sheetPath).child("legacyDrawing"));
  parts.unrelate(sheetPath, drawing);
}

/** A comment's text, author, replies and picture, wherever it stands. */
const gistOf = ({ text, source = "", ...cell }: Comment): string =>
  `${formatPosition(cell)} ${text} ${source.replace(/<box\b.*|\s(ref|authorId|shapeId)="[^"]*"/gs, "")} ${source.match(PICTURE)}`;

function missingFrom(others: readonly Comment[], comments: readonly Comment[]): Comment[] {
  if (others === comments) return [];
  const gists = new Set(others.map(gistOf));
  return comments.filter((comment) => !gists.has(gistOf(comment)));
}

/** Done for every sheet before any comment is added, since a thread that moves can stand in one place only. */
export function removeOldComments({ book, saved, now }: Saving): void {
  for (const { id: path, comments } of saved.sheets) {
    const gone = missingFrom(now.sheets.find(({ id }) => id === path)?.comments ?? comments, comments);
    if (gone.length > 0) removeComments(book.parts, path, new Set(gone.map(formatPosition)));
  }
}

/** A changed comment is made again from its source, and so keeps its author, replies and box. */
export function writeComments(sheetPath: string, { before, sheet, saving: { book } }: SheetChange): void {
  const boxes = missingFrom(before.comments, sheet.comments).map((comment) => addComment(book, sheetPath, comment));
  if (boxes.length > 0) addBoxes(book, sheetPath, boxes, before.comments);
  if (missingFrom(sheet.comments, before.comments).length > 0) dropEmptyComments(book.parts, sheetPath);
}
