import { formatCell } from "../../../formula/address.ts";
import { rectAt } from "../../../formula/rect.ts";
import type { SetComment } from "../../../workbook/edits/objects.ts";
import type { Comment } from "../../../workbook/objects.ts";
import type { Queries } from "../queries.ts";
import { queueRect, rangeOn } from "../ranges.ts";
import type { Writer } from "../writer.ts";

/** Office.js does not say who the user is, so any other thread may be someone else's. */
const madeHere = new Set<string>();

function queuePlace(sheet: Excel.Worksheet, id: string) {
  const thread = sheet.comments.getItem(id);
  const [rect, replies] = [queueRect(thread.getLocation()), thread.replies.getCount()];
  return () => ({ rect: rect(), replies: replies.value });
}

/** Threads only: notes need ExcelApi 1.18. */
export async function readComments(questions: Queries, sheet: string) {
  const threads = await questions.ask(
    sheet,
    ({ comments }) => {
      comments.load("items/id,items/content,items/resolved");
      return () => comments.items;
    },
    "comments",
  );
  const read = threads.map(async ({ id, content, resolved }) => {
    const { rect, replies } = await questions.ask(sheet, (found) => queuePlace(found, id), `comment ${id}`);
    if (!rect) return [];
    const partial = replies > 0 || resolved || !madeHere.has(id);
    const comment: Comment = { row: rect.top, column: rect.left, text: content, ...(partial && { partial }) };
    return [{ id, comment }];
  });
  return (await Promise.all(read)).flat();
}

export async function setComment(writer: Writer, { cell, comment }: SetComment): Promise<void> {
  const find = async () =>
    (await readComments(writer.questions, cell.sheet)).find(
      (listed) => listed.comment.row === cell.row && listed.comment.column === cell.column,
    );
  const existing = await find();
  await writer.step(`set the comment on ${formatCell(cell)}`, (sheet) => {
    const thread = existing && sheet.comments.getItem(existing.id);
    if (!comment) thread?.delete();
    else if (thread) thread.content = comment.text;
    else sheet.comments.add(rangeOn(sheet, rectAt(cell)), comment.text);
  });
  const made = comment && !existing && (await find());
  if (made) madeHere.add(made.id);
}
