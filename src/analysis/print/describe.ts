import { findKey } from "es-toolkit";
import { counted, someOf } from "../../base/wording.ts";
import { columnName, formatRect } from "../../formula/address.ts";
import { headerText } from "../../workbook/header-codes.ts";
import {
  findPaper,
  MARGINS,
  type PageChange,
  PRINT_AREA,
  PRINT_TITLES,
  printRanges,
  SECTIONS,
} from "../../workbook/page.ts";
import { sameData } from "../../workbook/same-data.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { quote } from "../reading/notation.ts";

function describeZoom(zoom: PageChange["zoom"]): string {
  if (!zoom || typeof zoom === "number") return `at ${zoom ?? 100}%`;
  const limits = Object.entries(zoom).flatMap(([way, pages]) => (pages > 0 ? `${counted(pages, "page")} ${way}` : []));
  return limits.length > 0 ? `fit to ${limits.join(" and ")}` : "at 100%";
}

export const rowName = (row: number): string => String(row + 1);

function describeBreaks(lines: PageChange["rowBreaks"], noun: string, nameOf: (line: number) => string) {
  if (lines === undefined) return undefined;
  return lines?.length ? `a new page at ${noun} ${someOf(lines.map(nameOf))}` : `no ${noun} breaks`;
}

export function describePage(change: PageChange): string {
  const { landscape, paper, margins, zoom } = change;
  const sections = SECTIONS.map((key) => {
    const [codes, name] = [change[key], key.replace("center", "").replace(/[HF]/, " $&").trim().toLowerCase()];
    return codes !== undefined && (codes ? `${name} ${quote(headerText(codes))}` : `no ${name}`);
  });
  const parts = [
    landscape !== undefined && (landscape ? "landscape" : "portrait"),
    paper !== undefined && (paper ? (findPaper(paper)?.[0] ?? `paper size ${paper}`) : "the printer's paper"),
    margins !== undefined &&
      `${findKey(MARGINS, (one) => sameData(one, margins ?? MARGINS.normal)) ?? "custom"} margins`,
    zoom !== undefined && describeZoom(zoom),
    describeBreaks(change.rowBreaks, "row", rowName),
    describeBreaks(change.columnBreaks, "column", columnName),
    ...sections,
  ];
  return parts.filter(Boolean).join(", ");
}

/** Empty for a sheet that nobody has set up. Every sheet has a paper and margins, so those alone do not count. */
export function describeSetup(snapshot: Snapshot, { name, page = {} }: Sheet): string {
  const ranges = Object.entries({ "print area": PRINT_AREA, repeating: PRINT_TITLES }).flatMap(([what, defined]) => {
    const areas = printRanges(snapshot, name, defined);
    return areas.length > 0 ? `${what} ${someOf(areas.map(formatRect))}` : [];
  });
  const isSetUp = ranges.length > 0 || Object.keys(page).some((key) => key !== "paper" && key !== "margins");
  return isSetUp ? [describePage(page), ...ranges].filter(Boolean).join(", ") : "";
}
