import { element, type XmlElement } from "../xml/element.ts";
import type { Book } from "./book.ts";

interface Namespaces {
  readonly main: string;
  /** Also the stem of the relationship types. */
  readonly relationships: string;
  readonly customXml: string;
  readonly drawing: { readonly main: string; readonly chart: string; readonly sheet: string };
}

const drawingUnder = (stem: string) => ({
  main: `${stem}/main`,
  chart: `${stem}/chart`,
  sheet: `${stem}/spreadsheetDrawing`,
});

export const TRANSITIONAL: Namespaces = {
  main: "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
  relationships: "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
  customXml: "http://schemas.openxmlformats.org/officeDocument/2006/customXml",
  drawing: drawingUnder("http://schemas.openxmlformats.org/drawingml/2006"),
};

const STRICT: Namespaces = {
  main: "http://purl.oclc.org/ooxml/spreadsheetml/main",
  relationships: "http://purl.oclc.org/ooxml/officeDocument/relationships",
  customXml: "http://purl.oclc.org/ooxml/officeDocument/customXml",
  drawing: drawingUnder("http://purl.oclc.org/ooxml/drawingml"),
};

/** A new part must be of the same dialect as the rest of its file. */
export function namespacesOf({ parts, path }: Book): Namespaces {
  const root = parts.xml(path);
  return root.attributeNames.some((name) => root.get(name) === STRICT.main) ? STRICT : TRANSITIONAL;
}

export const contentType = (kind: string): string =>
  `application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml`;

/** Adds a spreadsheet part that `source` points to, and returns the relationship's id. */
export function addPart(book: Book, source: string, kind: string, path: string, root: XmlElement): string {
  const { main, relationships } = namespacesOf(book);
  book.parts.put(path, contentType(kind), root.set({ xmlns: main }));
  return book.parts.relate(source, `${relationships}/${kind}`, path);
}

/** The root of the part of this kind that `source` points to, which is added at `path` if there is none. */
export function ensurePart(book: Book, source: string, kind: string, path: string, rootName: string): XmlElement {
  const existing = book.parts.relatedXml(source, kind);
  if (existing) return existing;
  addPart(book, source, kind, path, element(rootName));
  return book.parts.xml(path);
}

/** The attributes by which an element under `root` points to a part. */
export function pointer(book: Book, root: XmlElement, id: string): Record<string, string> {
  const { relationships } = namespacesOf(book);
  return root.get("xmlns:r") === relationships ? { "r:id": id } : { "xmlns:r": relationships, "r:id": id };
}

const words = (list: string): readonly string[] => list.trim().split(/\s+/);

/** Excel refuses a part whose elements are not in the schema's order. */
export const ORDER = {
  workbook: words(`fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups
    externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes
    webPublishing fileRecoveryPr webPublishObjects extLst`),
  worksheet: words(`sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection
    protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr
    conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks
    colBreaks customProperties cellWatches ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF drawingHF
    picture oleObjects controls webPublishItems tableParts extLst`),
  sheetViews: words("sheetView extLst"),
  sheetView: words("pane selection pivotSelection extLst"),
  headerFooter: words("oddHeader oddFooter evenHeader evenFooter firstHeader firstFooter"),
  cell: words("f v is extLst"),
  styleSheet: words("numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst"),
  xf: words("alignment protection extLst"),
  font: words("b i strike condense extend outline shadow u vertAlign sz color name family charset scheme"),
  border: words("start left end right top bottom diagonal vertical horizontal"),
  comments: words("authors commentList extLst"),
  chart: words(`title autoTitleDeleted pivotFmts view3D floor sideWall backWall plotArea legend plotVisOnly
    dispBlanksAs showDLblsOverMax extLst`),
  title: words("tx layout overlay spPr txPr extLst"),
  plot: words(`ofPieType barDir grouping scatterStyle radarStyle wireframe varyColors ser dLbls dropLines hiLowLines
    upDownBars gapWidth gapDepth overlap splitType splitPos custSplit secondPieSize serLines marker smooth shape
    firstSliceAng holeSize bubble3D bubbleScale showNegBubbles sizeRepresents bandFmts axId extLst`),
  series: words(`idx order tx spPr invertIfNegative pictureOptions marker explosion dPt dLbls trendline errBars cat
    xVal val yVal smooth shape bubbleSize bubble3D extLst`),
  labels: words(`dLbl numFmt spPr txPr dLblPos showLegendKey showVal showCatName showSerName showPercent
    showBubbleSize separator showLeaderLines leaderLines extLst`),
  axis: words(`axId scaling delete axPos majorGridlines minorGridlines title numFmt majorTickMark minorTickMark
    tickLblPos spPr txPr crossAx`),
  table: words("autoFilter sortState tableColumns tableStyleInfo extLst"),
  tableColumn: words("calculatedColumnFormula totalsRowFormula xmlColumnPr extLst"),
  metadata: words("metadataTypes metadataStrings mdxMetadata futureMetadata cellMetadata valueMetadata extLst"),
};
