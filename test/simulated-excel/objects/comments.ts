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
    super(() => worksheet.sheet.comments.filter(({ note }) => !note).map((comment) => threadOf(worksheet, comment)));
  }

  add({ area }, text) {
    const place = { row: area.top, column: area.left };
    if (findComment(this.worksheet.sheet, place)) invalid("the cell has a comment already");
    const source = crypto.randomUUID();
    setComment(this.worksheet, place, { text, source });
    return this.getItem(source);
  }
}

/** A Snapshot's comment stands for a note if it has `note`, with its width, height and visibility. */
function noteOf(worksheet, place) {
  const held = () => findComment(worksheet.sheet, place);
  const setting = (key) => [
    () => held().note[key],
    (value) => setComment(worksheet, place, { ...held(), note: { ...held().note, [key]: value } }),
  ];
  return withMembers(
    { getLocation: () => worksheet.rangeAt(rectAt(place)), delete: () => setComment(worksheet, place, null) },
    {
      content: [() => held().text, (text) => setComment(worksheet, place, { ...held(), text })],
      ...Object.fromEntries(["width", "height", "visible"].map((key) => [key, setting(key)])),
    },
  );
}

export class Notes extends Collection {
  constructor(readonly worksheet) {
    super(() => worksheet.sheet.comments.filter(({ note }) => note).map((comment) => noteOf(worksheet, comment)));
  }

  add({ area }, text) {
    const place = { row: area.top, column: area.left };
    if (findComment(this.worksheet.sheet, place)) invalid("the cell has a comment already");
    setComment(this.worksheet, place, { text, note: { width: 108, height: 59, visible: false } });
    return noteOf(this.worksheet, place);
  }
}
