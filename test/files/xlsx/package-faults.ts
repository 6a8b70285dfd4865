import { posix } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { parseXml } from "../../../src/files/xlsx/xml/element.ts";
import { parseRect } from "../../../src/formula/address.ts";
import { objectFaults, prefixFaults, repeats } from "./object-faults.ts";

const AXIS =
  "axId scaling delete axPos majorGridlines title numFmt majorTickMark minorTickMark tickLblPos spPr txPr crossAx crosses";
/** From the schema in ECMA-376, kept apart from the writer's own lists so that a slip there shows here. */
const SEQUENCES = {
  workbook:
    "fileVersion fileSharing workbookPr workbookProtection bookViews sheets externalReferences definedNames calcPr pivotCaches extLst",
  worksheet:
    "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetProtection autoFilter mergeCells phoneticPr conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks ignoredErrors drawing legacyDrawing tableParts extLst",
  sheetView: "pane selection",
  c: "f v is",
  styleSheet: "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst",
  xf: "alignment protection",
  border: "left right top bottom diagonal",
  table: "autoFilter sortState tableColumns tableStyleInfo",
  autoFilter: "filterColumn sortState",
  dataValidation: "formula1 formula2 sqref",
  conditionalFormatting: "cfRule sqref",
  colorScale: "cfvo color",
  dxf: "font numFmt fill alignment border",
  comments: "authors commentList",
  wsDr: "",
  twoCellAnchor: "from to graphicFrame pic sp clientData",
  from: "col colOff row rowOff",
  to: "col colOff row rowOff",
  graphicFrame: "nvGraphicFramePr xfrm graphic",
  chartSpace: "date1904 roundedCorners pivotSource chart spPr txPr printSettings",
  chart: "title autoTitleDeleted view3D plotArea legend plotVisOnly dispBlanksAs",
  title: "tx layout overlay spPr txPr",
  rich: "bodyPr lstStyle p",
  barChart: "barDir grouping varyColors ser dLbls gapWidth overlap axId",
  lineChart: "grouping varyColors ser dLbls marker axId",
  areaChart: "grouping varyColors ser dLbls axId",
  pieChart: "varyColors ser dLbls firstSliceAng",
  doughnutChart: "varyColors ser dLbls firstSliceAng holeSize",
  scatterChart: "scatterStyle varyColors ser dLbls axId",
  ser: "idx order tx spPr invertIfNegative marker dPt dLbls trendline cat xVal val yVal smooth",
  catAx: `${AXIS} auto lblAlgn lblOffset noMultiLvlLbl`,
  valAx: `${AXIS} crossBetween`,
  metadata: "metadataTypes futureMetadata cellMetadata valueMetadata",
};
const COUNTED =
  /^(numFmts|fonts|fills|borders|cellXfs|dxfs|dataValidations|rowBreaks|colBreaks|mergeCells|tableParts|tableColumns|metadataTypes|cellMetadata)$/;
const NEVER_EMPTY =
  /^(cols|mergeCells|sheets|sheetViews|dataValidations|conditionalFormattings?|hyperlinks|tableParts|tableColumns|ignoredErrors|sparklines|sparklineGroups|extLst|pivotCaches|commentList|wsDr)$/;
const STYLE_LISTS = { fontId: "fonts", fillId: "fills", borderId: "borders", xfId: "cellStyleXfs" };

const ascends = (numbers) => numbers.every((number, index) => index === 0 || number > numbers[index - 1]);

function* elementFaults(element) {
  const children = element.children();
  const sequence = SEQUENCES[element.name]?.split(" ") ?? [];
  const places = children.map(({ name }) => sequence.indexOf(name)).filter((place) => place >= 0);
  if (places.some((place, index) => place < places[index - 1])) yield `${element.name} is out of order`;
  const count = element.number("count") ?? children.length;
  if (COUNTED.test(element.name) && count !== children.length) yield `${element.name} is miscounted`;
  if (NEVER_EMPTY.test(element.name) && children.length === 0) yield `${element.name} is empty`;
  for (const child of children) yield* elementFaults(child);
}

function* worksheetFaults(sheet, styleCount, markCount) {
  const rows = sheet.child("sheetData").children();
  if (!ascends(rows.flatMap((row) => row.number("r") ?? []))) yield "rows are out of order";
  for (const row of rows) {
    const places = row.children("c").flatMap((cell) => parseRect(cell.get("r") ?? "") ?? []);
    if (!ascends(places.map(({ left }) => left))) yield `row ${row.get("r")} is out of order`;
    if (places.some(({ top }) => top + 1 !== row.number("r"))) yield `row ${row.get("r")} holds another's cell`;
  }
  const cells = rows.flatMap((row) => row.children("c"));
  const shared = cells.flatMap((cell) => cell.children("f")).filter((formula) => formula.get("t") === "shared");
  const masters = new Set(shared.filter((formula) => formula.get("ref")).map((formula) => formula.get("si")));
  if (shared.some((formula) => !masters.has(formula.get("si")))) yield "a shared formula has no master";
  if (cells.some((cell) => cell.number("s") >= Math.max(1, styleCount))) yield "a cell's style is missing";
  if (cells.some((cell) => cell.number("cm") > markCount)) yield "a cell's metadata is missing";
  const columns = sheet.child("cols")?.children() ?? [];
  if (!ascends(columns.flatMap((run) => [run.number("min"), run.number("max") + 0.5]))) yield "columns overlap";
}

function* styleFaults(styles) {
  const formatIds =
    styles
      .child("numFmts")
      ?.children()
      .map((format) => format.number("numFmtId")) ?? [];
  for (const format of styles.child("cellXfs").children()) {
    const id = format.number("numFmtId");
    if (id >= 164 && !formatIds.includes(id)) yield `number format ${id} is missing`;
    for (const [key, list] of Object.entries(STYLE_LISTS)) {
      if (format.number(key) >= styles.child(list)?.children().length) yield `${key} is past the end of ${list}`;
    }
  }
}

function* linkFaults(path, root, files, xml) {
  const links = xml[`${posix.dirname(path)}/_rels/${posix.basename(path)}.rels`]?.children() ?? [];
  for (const [, id] of root.toXml().matchAll(/ r:id="([^"]+)"/g)) {
    if (!links.some((link) => link.get("Id") === id)) yield `${id} leads nowhere`;
  }
  if (root.name !== "Relationships") return;
  if (repeats(root.children().map((link) => link.get("Id")))) yield "an id is repeated";
  for (const link of root.children().filter((link) => link.get("TargetMode") !== "External")) {
    const target = posix.resolve("/", path, "../..", link.get("Target")).slice(1);
    if (!(target in files)) yield `${target} is missing`;
  }
}

function* workbookFaults(workbook, chain, roots) {
  const sheets = workbook.child("sheets").children();
  if (repeats(sheets.map((sheet) => sheet.get("sheetId")))) yield "a sheet id is repeated";
  if (workbook.descendants("definedName").some((name) => name.number("localSheetId") >= sheets.length)) {
    yield "a name belongs to no sheet";
  }
  const cells = roots("worksheet").flatMap((sheet) => sheet.descendants("c"));
  const formulas = new Set(cells.filter((cell) => cell.child("f")).map((cell) => cell.get("r")));
  const arrays = cells.some(
    (cell) => cell.child("f")?.get("t") === "array" || cell.child("f")?.get("t") === "dataTable",
  );
  if (!arrays && chain?.children().some((entry) => !formulas.has(entry.get("r")))) yield "the chain lists a constant";
}

/** What Excel would offer to repair, as far as that is known without Excel. */
export function packageFaults(bytes) {
  const files = unzipSync(bytes);
  const xml = Object.fromEntries(
    Object.entries(files)
      .filter(([path, part]) => /\.(xml|rels)$/.test(path) && part[0] !== 0xff)
      .map(([path, part]) => [path, parseXml(strFromU8(part))]),
  );
  const roots = (name) => Object.values(xml).filter((root) => root.name === name);
  const styleCount = roots("styleSheet")[0]?.child("cellXfs").children().length ?? 0;
  const markCount = roots("metadata")[0]?.child("cellMetadata")?.children().length ?? 0;
  const types = xml["[Content_Types].xml"];
  const overrides = types.children("Override").map((type) => type.get("PartName").slice(1));
  const hasDefault = (path) => types.children("Default").some((type) => path.endsWith(`.${type.get("Extension")}`));
  const needsOverride = (path) => path.startsWith("xl/") && path.endsWith(".xml");
  const untyped = Object.keys(files).filter(
    (path) => xml[path] !== types && !overrides.includes(path) && (needsOverride(path) || !hasDefault(path)),
  );
  return [
    ...untyped.map((path) => `${path} has no content type`),
    ...overrides.filter((path) => !(path in files)).map((path) => `${path} has a content type and no part`),
    ...(repeats(overrides) ? ["a content type is repeated"] : []),
    ...objectFaults(files, xml),
    ...Object.entries(xml).flatMap(([path, root]) =>
      [
        ...(/[^\t\n\r\x20-\ufffd]/.test(root.toXml()) ? ["holds a character that XML forbids"] : []),
        ...(root.name in SEQUENCES ? elementFaults(root) : []),
        ...prefixFaults(root),
        ...linkFaults(path, root, files, xml),
        ...(root.name === "worksheet" ? worksheetFaults(root, styleCount, markCount) : []),
        ...(root.name === "styleSheet" ? styleFaults(root) : []),
        ...(root.name === "workbook" ? workbookFaults(root, roots("calcChain")[0], roots) : []),
      ].map((fault) => `${path}: ${fault}`),
    ),
  ];
}
