import { LAST_COLUMN, LAST_ROW } from "../../../formula/rect.ts";
import { joinSections } from "../../../workbook/header-codes.ts";
import { MARGINS, type Margins, type PageSetup, SIDES } from "../../../workbook/page.ts";
import { sameData } from "../../../workbook/same-data.ts";
import { ORDER } from "../package/vocabulary.ts";
import { POINTS_PER_INCH, SECTION_ELEMENTS } from "../read/page.ts";
import { type Attributes, element, type XmlElement } from "../xml/element.ts";
import { encodeText } from "../xml/escape.ts";

/** Changes a child, which is there only for as long as it says something. */
function within(parent: XmlElement, name: string, order: readonly string[], change: (child: XmlElement) => void) {
  const child = parent.ensure(name, order);
  change(child);
  if (child.attributeNames.length === 0) parent.removeIfEmpty(child);
}

function writeBreaks(worksheet: XmlElement, name: string, max: number, lines: readonly number[] = []): void {
  const idOf = (entry: XmlElement) => entry.number("id") ?? 0;
  const old = worksheet.child(name)?.children() ?? [];
  const kept = old.filter((entry) => entry.flag("man") === lines.includes(idOf(entry)));
  const added = lines.filter((id) => !kept.some((entry) => idOf(entry) === id));
  const entries = [...kept, ...added.map((id) => element("brk", { id, max, man: true }))];
  worksheet.remove(worksheet.child(name));
  if (entries.length === 0) return;
  entries.sort((a, b) => idOf(a) - idOf(b));
  worksheet.add(element(name, { count: entries.length, manualBreakCount: lines.length }, entries), ORDER.worksheet);
}

/** In inches. A file must give these with the others. */
const HEADER_MARGIN = 0.3;

function writeMargins(worksheet: XmlElement, margins: Margins = MARGINS.normal): void {
  const target = worksheet.ensure("pageMargins", ORDER.worksheet);
  for (const side of SIDES) target.set({ [side]: Number((margins[side] / POINTS_PER_INCH).toFixed(6)) });
  for (const side of ["header", "footer"]) target.set({ [side]: target.get(side) ?? HEADER_MARGIN });
}

/** Writes only the settings that differ, so print options, the printer's own settings and other pages' headers stay. */
export function writePage(worksheet: XmlElement, old: PageSetup = {}, page: PageSetup = {}): void {
  const differs = (key: keyof PageSetup) => !sameData(old[key], page[key]);
  const setUp = (attributes: Attributes) =>
    within(worksheet, "pageSetup", ORDER.worksheet, (setup) => setup.set(attributes));
  if (differs("landscape")) setUp({ orientation: page.landscape ? "landscape" : "portrait" });
  // A size in units would overrule the number.
  if (differs("paper")) setUp({ paperSize: page.paper, paperWidth: undefined, paperHeight: undefined });
  if (differs("margins")) writeMargins(worksheet, page.margins);
  if (differs("zoom")) {
    const { zoom } = page;
    const fits = typeof zoom === "object";
    setUp(fits ? { fitToWidth: zoom.wide, fitToHeight: zoom.tall } : { scale: zoom });
    within(worksheet, "sheetPr", ORDER.worksheet, (properties) =>
      within(properties, "pageSetUpPr", [], (setup) => setup.set({ fitToPage: fits || undefined })),
    );
  }
  for (const [name, keys] of SECTION_ELEMENTS.filter(([, keys]) => keys.some(differs))) {
    const codes = encodeText(joinSections(keys.map((key) => page[key])));
    within(worksheet, "headerFooter", ORDER.worksheet, (holder) => {
      holder.remove(holder.child(name));
      if (codes) holder.add(element(name, {}, codes), ORDER.headerFooter);
    });
  }
  if (differs("rowBreaks")) writeBreaks(worksheet, "rowBreaks", LAST_COLUMN, page.rowBreaks);
  if (differs("columnBreaks")) writeBreaks(worksheet, "colBreaks", LAST_ROW, page.columnBreaks);
}
