import { openLocalWorkbook } from "../../../src/hosts/local/local-workbook.ts";
import { checked, fileOf, links, MAIN, RELATIONSHIPS } from "./files.ts";

const DRAWING = "http://schemas.openxmlformats.org/drawingml/2006";
const X14 = `xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main"`;
const XM = `xmlns:xm="http://schemas.microsoft.com/office/excel/2006/main"`;
const THREADS = "http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments";
const BAR = "{11111111-2222-3333-4444-555555555555}";

const text = (address, words) => `<c r="${address}" t="inlineStr"><is><t>${words}</t></is></c>`;
const number = (address, value) => `<c r="${address}"><v>${value}</v></c>`;
const shared = (address, value) => `<c r="${address}"><f t="shared" si="0"/><v>${value}</v></c>`;
const marker = (name, column, row) =>
  `<xdr:${name}><xdr:col>${column}</xdr:col><xdr:colOff>90</xdr:colOff><xdr:row>${row}</xdr:row><xdr:rowOff>90</xdr:rowOff></xdr:${name}>`;
const box = (id, row, column) =>
  `<v:shape id="_x0000_s${id}" type="#_x0000_t202" style='width:222pt' fillcolor="#abcdef"><v:textbox><div>a<br></div></v:textbox><x:ClientData ObjectType="Note"><x:Anchor>${column + 1}, 15, ${row}, 10, ${column + 3}, 15, ${row + 4}, 4</x:Anchor><x:Row>${row}</x:Row><x:Column>${column}</x:Column></x:ClientData></v:shape>`;
const series = (index, column) =>
  `<c:ser><c:idx val="${index}"/><c:order val="${index}"/><c:tx><c:strRef><c:f>Data!$${column}$1</c:f></c:strRef></c:tx><c:spPr><a:solidFill><a:srgbClr val="12345${index}"/></a:solidFill></c:spPr><c:cat><c:strRef><c:f>Data!$A$2:$A$4</c:f></c:strRef></c:cat><c:val><c:numRef><c:f>Data!$${column}$2:$${column}$4</c:f></c:numRef></c:val></c:ser>`;
const axis = (name, id, other, side) =>
  `<c:${name}><c:axId val="${id}"/><c:scaling/><c:delete val="0"/><c:axPos val="${side}"/><c:crossAx val="${other}"/></c:${name}>`;

const DATA = {
  before: `<dimension ref="A1:E6"/><sheetViews><sheetView tabSelected="1" workbookViewId="0"/></sheetViews><cols><col min="2" max="3" width="20" customWidth="1" outlineLevel="1"/></cols>`,
  rows: `<row r="1">${text("A1", "Item")}${text("B1", "Count")}${text("C1", "Twice")}</row>
    <row r="2" spans="1:5">${text("A2", "Bolt")}<c r="B2" s="1"><v>1</v></c><c r="C2"><f t="shared" si="0" ref="C2:C4">B2*2</f><v>2</v></c><c r="E2"><f t="array" ref="E2:E3">B2:B3</f><v>1</v></c></row>
    <row r="3" outlineLevel="2">${text("A3", "Nut")}${number("B3", 2)}${shared("C3", 4)}${number("E3", 2)}</row>
    <row r="4">${text("A4", "Pin")}${number("B4", 3)}${shared("C4", 6)}</row>
    <row r="6"><c r="C6"><f>_xlfn.NOVEL(C2:C4)</f><v>12</v></c></row>`,
  after: `<autoFilter ref="A1:C4"><filterColumn colId="0"><filters blank="1"><filter val="Bolt"/></filters></filterColumn><filterColumn colId="2"><top10 val="2"/></filterColumn></autoFilter>
    <conditionalFormatting sqref="B2:B4"><cfRule type="cellIs" dxfId="0" priority="2" operator="greaterThan"><formula>$B$2</formula></cfRule><cfRule type="iconSet" priority="1"><iconSet iconSet="3Flags"><cfvo type="percent" val="0"/><cfvo type="num" val="$B$3"/><cfvo type="percent" val="67"/></iconSet></cfRule></conditionalFormatting>
    <conditionalFormatting sqref="C2:C4"><cfRule type="dataBar" priority="3"><dataBar><cfvo type="min"/><cfvo type="max"/><color rgb="FF638EC6"/></dataBar><extLst><ext uri="{B025F937-C7B1-47D3-B67F-A62EFF666E3E}" ${X14}><x14:id>${BAR}</x14:id></ext></extLst></cfRule></conditionalFormatting>
    <dataValidations count="1"><dataValidation type="whole" errorStyle="warning" operator="lessThan" promptTitle="Count" prompt="Whole_x000a_units" sqref="B2 B4"><formula1>C2</formula1></dataValidation></dataValidations>
    <hyperlinks><hyperlink ref="A4" location="Data!C6"/></hyperlinks><rowBreaks count="1" manualBreakCount="1"><brk id="3" max="16383" man="1"/></rowBreaks><drawing r:id="rId1"/><legacyDrawing r:id="rId2"/>
    <extLst><ext uri="{78C0D931-6437-407d-A8EE-F0AAD7539E65}" ${X14}><x14:conditionalFormattings><x14:conditionalFormatting ${XM}><x14:cfRule type="dataBar" id="${BAR}"><x14:dataBar gradient="0"><x14:cfvo type="autoMin"/><x14:cfvo type="autoMax"/></x14:dataBar></x14:cfRule><xm:sqref>C2:C4</xm:sqref></x14:conditionalFormatting><x14:conditionalFormatting ${XM}><x14:cfRule type="expression" priority="4" id="{99999999-2222-3333-4444-555555555555}"><xm:f>A2=Lists!$A$2</xm:f><x14:dxf><font><i/></font></x14:dxf></x14:cfRule><xm:sqref>A2:A4</xm:sqref></x14:conditionalFormatting></x14:conditionalFormattings></ext>
    <ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}" ${X14}><x14:dataValidations count="1" ${XM}><x14:dataValidation type="list" allowBlank="1" showErrorMessage="1"><x14:formula1><xm:f>Lists!$A$2:$A$3</xm:f></x14:formula1><xm:sqref>A2:A4</xm:sqref></x14:dataValidation></x14:dataValidations></ext>
    <ext uri="{05C60535-1F16-4fd2-B633-F4F36F0B64E0}" ${X14}><x14:sparklineGroups ${XM}><x14:sparklineGroup><x14:colorSeries rgb="FF376092"/><x14:sparklines><x14:sparkline><xm:f>Data!B2:B4</xm:f><xm:sqref>B6</xm:sqref></x14:sparkline></x14:sparklines></x14:sparklineGroup></x14:sparklineGroups></ext></extLst>`,
};

const DRAWINGS = {
  "xl/drawing.xml": `<xdr:wsDr xmlns:xdr="${DRAWING}/spreadsheetDrawing" xmlns:a="${DRAWING}/main" xmlns:r="${RELATIONSHIPS}"><xdr:twoCellAnchor>${marker("from", 6, 1)}${marker("to", 11, 12)}<xdr:graphicFrame><xdr:nvGraphicFramePr><xdr:cNvPr id="2" name="Trend"/><xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr><xdr:xfrm/><a:graphic><a:graphicData uri="${DRAWING}/chart"><c:chart xmlns:c="${DRAWING}/chart" r:id="rId1"/></a:graphicData></a:graphic></xdr:graphicFrame><xdr:clientData/></xdr:twoCellAnchor><xdr:twoCellAnchor editAs="oneCell">${marker("from", 0, 14)}${marker("to", 2, 16)}<xdr:sp textlink="$C$6"><xdr:nvSpPr><xdr:cNvPr id="3" name="Box"/><xdr:cNvSpPr/></xdr:nvSpPr><xdr:spPr/></xdr:sp><xdr:clientData/></xdr:twoCellAnchor></xdr:wsDr>`,
  "xl/_rels/drawing.xml.rels": links([["chart", "chart.xml"]]),
  "xl/chart.xml": `<c:chartSpace xmlns:c="${DRAWING}/chart" xmlns:a="${DRAWING}/main"><c:chart><c:title><c:tx><c:rich><a:bodyPr/><a:p><a:r><a:rPr sz="2000"/><a:t>Stock </a:t></a:r><a:r><a:t>held</a:t></a:r></a:p></c:rich></c:tx></c:title><c:plotArea><c:barChart><c:barDir val="col"/><c:grouping val="clustered"/>${series(0, "B")}${series(1, "C")}<c:gapWidth val="33"/><c:axId val="1"/><c:axId val="2"/></c:barChart>${axis("catAx", 1, 2, "b")}${axis("valAx", 2, 1, "l")}</c:plotArea></c:chart></c:chartSpace>`,
};

const COMMENTS = {
  "xl/notes.vml": `<xml xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" xmlns:x="urn:schemas-microsoft-com:office:excel"><o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data="1"/></o:shapelayout>${box(1025, 2, 1)}${box(1026, 3, 2)}</xml>`,
  "xl/comments.xml": `<comments xmlns="${MAIN}"><authors><author>Treasury</author><author>tc={T1}</author></authors><commentList><comment ref="B3" authorId="0"><text><r><rPr><b/></rPr><t>Treasury:</t></r><r><t xml:space="preserve"> counted</t></r></text></comment><comment ref="C4" authorId="1"><text><t>[Threaded comment]</t></text></comment></commentList></comments>`,
  "xl/threads.xml": `<ThreadedComments xmlns="${THREADS}"><threadedComment ref="C4" personId="{P}" id="{T1}"><text>Why twice?</text></threadedComment><threadedComment ref="C4" personId="{P}" id="{T2}" parentId="{T1}"><text>Spares</text></threadedComment></ThreadedComments>`,
  "xl/people.xml": `<personList xmlns="${THREADS}"><person displayName="Treasury" id="{P}"/></personList>`,
};

const LISTS = {
  "xl/lists.xml": `<worksheet xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}"><sheetData><row r="1">${text("A1", "Part")}${text("B1", "Copy")}</row><row r="2">${text("A2", "Bolt")}<c r="B2" t="str"><f>Parts[[#This Row],[Part]]</f><v>Bolt</v></c></row><row r="3">${text("A3", "Nut")}</row><row r="11">${text("H11", "Item")}</row></sheetData><tableParts count="1"><tablePart r:id="rId1"/></tableParts></worksheet>`,
  "xl/_rels/lists.xml.rels": links([
    ["table", "table.xml"],
    ["pivotTable", "pivot.xml"],
  ]),
  "xl/table.xml": `<table xmlns="${MAIN}" id="1" name="Parts" displayName="Parts" ref="A1:B3"><autoFilter ref="A1:B3"/><tableColumns count="2"><tableColumn id="1" name="Part"/><tableColumn id="2" name="Copy" dataDxfId="0"><calculatedColumnFormula>Parts[[#This Row],[Part]]</calculatedColumnFormula></tableColumn></tableColumns><tableStyleInfo name="TableStyleLight9"/></table>`,
  "xl/pivot.xml": `<pivotTableDefinition xmlns="${MAIN}" name="ByItem" cacheId="0"><location ref="H11:I14"/><rowFields><field x="0"/></rowFields><dataFields><dataField fld="1" subtotal="max"/></dataFields></pivotTableDefinition>`,
  "xl/_rels/pivot.xml.rels": links([["pivotCacheDefinition", "cache.xml"]]),
  "xl/cache.xml": `<pivotCacheDefinition xmlns="${MAIN}"><cacheSource type="worksheet"><worksheetSource ref="A1:B4" sheet="Data"/></cacheSource><cacheFields><cacheField name="Item"/><cacheField name="Count"/></cacheFields></pivotCacheDefinition>`,
};

/** A workbook spelled as Excel would, with one of each thing that a save has to move, most of it beyond a Snapshot. */
export const richFile = (files = {}) =>
  fileOf({
    ...DATA,
    files: {
      "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets><sheet name="Data" sheetId="1" r:id="rId1"/><sheet name="Lists" sheetId="2" r:id="rId2"/></sheets><definedNames><definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">Data!$A$1:$C$4</definedName><definedName name="_xlnm.Print_Area" localSheetId="0" comment="a > b">Data!$A$1:$E$6</definedName></definedNames><pivotCaches><pivotCache cacheId="0" r:id="rId4"/></pivotCaches></workbook>`,
      "xl/_rels/workbook.xml.rels": links([
        ["worksheet", "worksheets/sheet1.xml"],
        ["worksheet", "lists.xml"],
        ["styles", "styles.xml"],
        ["pivotCacheDefinition", "cache.xml"],
        ["person", "people.xml"],
      ]),
      "xl/worksheets/_rels/sheet1.xml.rels": links([
        ["drawing", "../drawing.xml"],
        ["vmlDrawing", "../notes.vml"],
        ["comments", "../comments.xml"],
        ["threadedComment", "../threads.xml"],
      ]),
      "xl/styles.xml": `<styleSheet xmlns="${MAIN}"><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><sz val="11"/><color theme="4"/><name val="Calibri"/></font></fonts><fills count="2"><fill/><fill/></fills><borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="2"><xf/><xf fontId="1"/></cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0"/></cellStyles><dxfs count="1"><dxf><font><b/><color theme="5"/></font><fill><patternFill><bgColor rgb="FFFFC7CE"/></patternFill></fill></dxf></dxfs></styleSheet>`,
      ...DRAWINGS,
      ...COMMENTS,
      ...LISTS,
      ...files,
    },
  });

export const openRich = (bytes = richFile()) => openLocalWorkbook(bytes, "Test.xlsx");

/** The rich file as the local host saves it after these edits. */
export async function afterEdits(...edits) {
  const workbook = await openRich();
  await workbook.apply(edits);
  return checked(await workbook.save());
}
