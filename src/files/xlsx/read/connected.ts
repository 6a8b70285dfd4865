import { type Book, tabsOf } from "../package/book.ts";

/** The paths of the sheets, tables and pivot tables that a slicer, a timeline or a query may be tied to. */
export function connectedParts(book: Book): string[] {
  const { parts } = book;
  const hasSlicers = parts.related(book.path).some(({ kind }) => kind === "slicerCache" || kind === "timelineCache");
  return tabsOf(book).flatMap(({ link: sheet }) =>
    (sheet ? parts.related(sheet.path) : []).flatMap(({ kind, path }) => {
      if (kind === "slicer" || kind === "timeline") return sheet?.path ?? [];
      const isQuery = kind === "table" && parts.related(path).length > 0;
      return isQuery || (hasSlicers && (kind === "table" || kind === "pivotTable")) ? path : [];
    }),
  );
}
