import { rectAt } from "../../../src/formula/rect.ts";
import { findComment } from "../../../src/workbook/edits/objects.ts";
import { invalid } from "../refusal.ts";
import { Collection } from "./collection.ts";
import { withMembers } from "./members.ts";

function setComment({ book, name: sheet }, { row, column }, comment) {
  book.change({ kind: "set_comment", cell: { sheet: book.unprotected(sheet).name, row, column }, comment });
}

/** Its id is kept in the Snapshot's `source`. One that is `partial` there has a reply. */
function threadOf(worksheet, comment) {
  const thread = {
    id: comment.source ?? `${comment.row},${comment.column}`,
    resolved: false,
    replies: { getCount: () => (comment.partial ? 1 : 0) },
    getLocation: () => worksheet.rangeAt(rectAt(comment)),
    delete: () => setComment(worksheet, comment, null),
  };
  return withMembers(thread, {
    content: [() => comment.text, (text) => setComment(worksheet, comment, { ...comment, text })],
  });
}

export class Comments extends Collection {
  constructor(readonly worksheet) {
    super(() => worksheet.sheet.comments.map((comment) => threadOf(worksheet, comment)));
  }

  add({ area }, text) {
    const place = { row: area.top, column: area.left };
    if (findComment(this.worksheet.sheet, place)) invalid("the cell has a comment already");
    const source = crypto.randomUUID();
    setComment(this.worksheet, place, { text, source });
    return this.getItem(source);
  }
}
