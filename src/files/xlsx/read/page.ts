import { splitSections } from "../../../workbook/header-codes.ts";
import { changePage, FOOTERS, HEADERS, MARGINS, marginsFrom, type PageSetup } from "../../../workbook/page.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";

export const SECTION_ELEMENTS = Object.entries({ oddHeader: HEADERS, oddFooter: FOOTERS });

export const POINTS_PER_INCH = 72;

function manualBreaks(list: XmlElement | undefined): number[] {
  const lines = list?.children().flatMap((entry) => (entry.flag("man") && entry.number("id")) || []);
  return [...new Set(lines)].sort((a, b) => a - b);
}

export function readPage(worksheet: XmlElement): PageSetup | undefined {
  const setup = worksheet.child("pageSetup");
  const inches = (side: string) => worksheet.child("pageMargins")?.number(side);
  const fits = worksheet.child("sheetPr")?.child("pageSetUpPr")?.flag("fitToPage");
  const sections = SECTION_ELEMENTS.flatMap(([name, keys]) => {
    const codes = splitSections(decodeText(worksheet.child("headerFooter")?.child(name)?.text ?? ""));
    return keys.map((key, index) => [key, codes[index]]);
  });
  return changePage(Object.fromEntries(sections), {
    landscape: setup?.get("orientation") === "landscape" || null,
    paper: setup?.number("paperSize"),
    margins: marginsFrom((side) => (inches(side) ?? MARGINS.normal[side] / POINTS_PER_INCH) * POINTS_PER_INCH),
    zoom: fits
      ? { wide: setup?.number("fitToWidth") ?? 1, tall: setup?.number("fitToHeight") ?? 1 }
      : setup?.number("scale"),
    rowBreaks: manualBreaks(worksheet.child("rowBreaks")),
    columnBreaks: manualBreaks(worksheet.child("colBreaks")),
  });
}
