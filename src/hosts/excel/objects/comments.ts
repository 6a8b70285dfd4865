import { formatCell } from "../../../formula/address.ts";
import { type Position, rectAt } from "../../../formula/rect.ts";
import type { SetComment } from "../../../workbook/edits/objects.ts";
import type { Comment } from "../../../workbook/objects.ts";
import type { Queries } from "../queries.ts";
import { queueRect, rangeOn } from "../ranges.ts";
import { parseSource } from "../vocabulary.ts";
import type { Writer } from "../writer.ts";

/** Office.js does not say who the user is, so any other thread may be someone else's. */
const madeHere = new Set<string>();

export const NOTES_API = "1.18";

interface Original {
  readonly note: Pick<Excel.Note, "width" | "height" | "visible">;
}

/** A thread, which has an id, or a note. */
interface Listed {
  readonly id?: string;
  readonly comment: Comment;
  readonly itemOn: (sheet: Excel.Worksheet) => Excel.Comment | Excel.Note;
}

export const isNote = ({ source }: Pick<Comment, "source">): boolean =>
  parseSource<Original>(source).note !== undefined;
const samePlace = (a: Position, b: Position) => a.row === b.row && a.column === b.column;

function queuePlace(sheet: Excel.Worksheet, id: string) {
  const thread = sheet.comments.getItem(id);
  const [rect, replies] = [queueRect(thread.getLocation()), thread.replies.getCount()];
  return () => ({ rect: rect(), replies: replies.value });
}

async function readThreads(questions: Queries, sheet: string): Promise<Listed[]> {
  const queueThreads = ({ comments }: Excel.Worksheet) => {
    comments.load("items/id,items/content,items/resolved");
    return () => comments.items;
  };
  const read = (await questions.ask(sheet, queueThreads, "comments")).map(async ({ id, content, resolved }) => {
    const { rect, replies } = await questions.ask(sheet, (found) => queuePlace(found, id), `comment ${id}`);
    if (!rect) return [];
    const partial = replies > 0 || resolved || !madeHere.has(id);
    const comment: Comment = { row: rect.top, column: rect.left, text: content, ...(partial && { partial }) };
    return [{ id, comment, itemOn: ({ comments }: Excel.Worksheet) => comments.getItem(id) }];
  });
  return (await Promise.all(read)).flat();
}

/** An add-in can set neither a note's author nor its fonts, so any note is partial. */
async function readNotes(questions: Queries, sheet: string): Promise<Listed[]> {
  const queueNotes = ({ notes }: Excel.Worksheet) => {
    notes.load("items/content,items/width,items/height,items/visible");
    return () => notes.items;
  };
  const read = (await questions.ask(sheet, queueNotes, "notes")).map(
    async ({ content, width, height, visible }, index) => {
      const itemOn = ({ notes }: Excel.Worksheet) => notes.getItemAt(index);
      const rect = await questions.ask(sheet, (found) => queueRect(itemOn(found).getLocation()), `note ${index}`);
      const source = JSON.stringify({ note: { width, height, visible } } satisfies Original);
      return rect
        ? [{ comment: { row: rect.top, column: rect.left, text: content, partial: true as const, source }, itemOn }]
        : [];
    },
  );
  return (await Promise.all(read)).flat();
}

export async function readComments(questions: Queries, sheet: string): Promise<Listed[]> {
  const [threads, notes] = await Promise.all([
    readThreads(questions, sheet),
    questions.supports(NOTES_API) ? readNotes(questions, sheet) : [],
  ]);
  // A file keeps a note beside each thread, for older versions of Excel.
  const isThread = ({ comment }: Listed) => threads.some((one) => samePlace(one.comment, comment));
  return [...threads, ...notes.filter((note) => !isThread(note))];
}

export async function setComment(writer: Writer, { cell, comment }: SetComment): Promise<void> {
  const find = async () =>
    (await readComments(writer.questions, cell.sheet)).find((one) => samePlace(one.comment, cell));
  const existing = await find();
  // A new text goes into whichever kind is there. What was read elsewhere keeps its own kind.
  const isKept = existing && comment && (!comment.partial || isNote(comment) === isNote(existing.comment));
  await writer.step(`set the comment on ${formatCell(cell)}`, (sheet) => {
    if (isKept) existing.itemOn(sheet).content = comment.text;
    else existing?.itemOn(sheet).delete();
    if (!comment || isKept) return;
    const { note } = parseSource<Original>(comment.source);
    if (note) sheet.notes.add(rangeOn(sheet, rectAt(cell)), comment.text).set(note);
    else sheet.comments.add(rangeOn(sheet, rectAt(cell)), comment.text);
  });
  const made = comment && !isKept && (await find())?.id;
  if (made) madeHere.add(made);
}
