import type { Link } from "../../../workbook/objects.ts";
import { dataKey } from "../../../workbook/same-data.ts";
import { storedRange } from "../addresses.ts";
import { namespacesOf, ORDER, pointer } from "../package/vocabulary.ts";
import { findLinks } from "../read/links.ts";
import { element } from "../xml/element.ts";
import { encodeLabel } from "../xml/escape.ts";
import type { SheetChange } from "./saving.ts";

const keysOf = (links: readonly Link[]): string => links.map(dataKey).sort().join();

/** A link that stays keeps its element and its relationship. */
export function writeLinks(path: string, { before, sheet, saving: { book } }: SheetChange): void {
  if (before.links === sheet.links || keysOf(before.links) === keysOf(sheet.links)) return;
  const worksheet = book.parts.xml(path);
  const wanted = new Set(sheet.links.map(dataKey));
  const kept = findLinks(book.parts, path, worksheet).filter(({ link }) => wanted.delete(dataKey(link)));
  const added = sheet.links.filter((link) => wanted.delete(dataKey(link)));
  const ids = book.parts.relateOutside(
    path,
    `${namespacesOf(book).relationships}/hyperlink`,
    added.flatMap(({ address }) => address ?? []),
  );
  const made = added.map(({ rect, address, location, tip, display }) =>
    element("hyperlink", {
      ref: storedRange(rect),
      ...(address && pointer(book, worksheet, ids.get(address) ?? "")),
      location: location && encodeLabel(location),
      tooltip: tip && encodeLabel(tip),
      display: display && encodeLabel(display),
    }),
  );
  const list = worksheet.ensure("hyperlinks", ORDER.worksheet);
  worksheet.removeIfEmpty(list.setContent([...kept.map(({ entry }) => entry), ...made]));
  book.parts.dropUnusedLinks(path);
}
