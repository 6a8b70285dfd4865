import { formatPosition } from "../../../formula/address.ts";
import { LAST_COLUMN, LAST_ROW, type Position } from "../../../formula/rect.ts";
import type { Comment } from "../../../workbook/objects.ts";
import { type Book, partsOfTabs } from "../package/book.ts";
import type { Package, Relationship } from "../package/package.ts";
import { folderOf } from "../package/paths.ts";
import { namespacesOf, ORDER, pointer } from "../package/vocabulary.ts";
import { mapShapes, moveNote, notedCell } from "../vml.ts";
import { element } from "../xml/element.ts";

/** Excel shows no note that lacks its box. */
export interface NoteBox extends Position {
  readonly text: string;
  /** The shape that it had before. */
  readonly original?: string;
}

const CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.vmlDrawing";
const NAMESPACES = Object.entries({ v: "vml", o: "office:office", x: "office:excel" }).map(
  ([prefix, name]) => ` xmlns:${prefix}="urn:schemas-microsoft-com:${name}"`,
);
const LAYOUT = '<o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data=""/></o:shapelayout>';
const BOX_TYPE =
  '<v:shapetype id="_x0000_t202" coordsize="21600,21600" o:spt="202" path="m,l,21600r21600,l21600,xe"><v:stroke joinstyle="miter"/><v:path gradientshapeok="t" o:connecttype="rect"/></v:shapetype>';
/** Each drawing claims blocks of shape ids, which no other in the workbook may use. */
const CLAIMED_BLOCKS = /(:idmap\b[^>]*\bdata=["'])([\d,\s]*)/;
export const PICTURE = /relid="[^"]*"(\s+o:title="[^"]*")?/g;
const IDS_PER_BLOCK = 1024;
const CHARACTERS_PER_LINE = 32;

function newShape({ row, column, text }: NoteBox): string {
  const lines = text.split("\n").reduce((sum, line) => sum + Math.ceil((line.length + 1) / CHARACTERS_PER_LINE), 0);
  const rows = Math.min(30, Math.max(4, lines + 1));
  const [left, top] = [Math.min(column + 1, LAST_COLUMN - 3), Math.min(Math.max(0, row - 1), LAST_ROW - rows)];
  return `<v:shape id="" type="#_x0000_t202" style="position:absolute;margin-left:60pt;margin-top:2pt;width:144pt;height:${rows * 15}pt;z-index:1;visibility:hidden" fillcolor="#ffffe1" o:insetmode="auto"><v:fill color2="#ffffe1"/><v:shadow on="t" color="black" obscured="t"/><v:path o:connecttype="none"/><v:textbox style="mso-direction-alt:auto"><div style="text-align:left"></div></v:textbox><x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/><x:Anchor>${left}, 15, ${top}, 10, ${left + 3}, 15, ${top + rows}, 4</x:Anchor><x:AutoFill>False</x:AutoFill><x:Row>${row}</x:Row><x:Column>${column}</x:Column></x:ClientData></v:shape>`;
}

/** An old shape is no use if it points to a picture that its drawing lacks, or has prefixes that may not be declared. */
function shapeOf(box: NoteBox, id: number, pictures: ReadonlySet<string>): string {
  const { original = "" } = box;
  const hasPictures = [...original.matchAll(PICTURE)].every(([picture]) => pictures.has(picture));
  const shape = original.startsWith("<v:shape") && hasPictures ? moveNote(original, box) : newShape(box);
  return shape.replace(/\s+o:spid="[^"]*"/, "").replace(/(\sid=")[^"]*/, `$1_x0000_s${id}`);
}

const blocksOf = (vml: string): number[] => (CLAIMED_BLOCKS.exec(vml)?.[2]?.match(/\d+/g) ?? []).map(Number);

/** Unused shape ids, and the blocks that the drawing has to claim for them. */
function freeIds(book: Book, vml: string, count: number): { ids: number[]; blocks: number[] } {
  const drawings = partsOfTabs(book, "vmlDrawing");
  let highest = Math.max(0, ...drawings.flatMap(({ path }) => blocksOf(book.parts.text(path))));
  const [used, blocks] = [new Set(vml.match(/_x0000_s\d+/g)), blocksOf(vml)];
  const ids: number[] = [];
  for (let index = 0; ids.length < count; index++) {
    const block = blocks[index] ?? ++highest;
    blocks[index] = block;
    for (let id = block * IDS_PER_BLOCK + 1; id % IDS_PER_BLOCK > 0; id++) if (!used.has(`_x0000_s${id}`)) ids.push(id);
  }
  return { ids, blocks };
}

/** A sheet may have a second VML drawing, for the pictures in its header and footer. */
export function legacyDrawing(parts: Package, sheetPath: string): Relationship | undefined {
  const id = parts.xml(sheetPath).child("legacyDrawing")?.relationshipId;
  return parts.related(sheetPath, "vmlDrawing").find((link) => link.id === id);
}

function addDrawing(book: Book, sheetPath: string): string {
  const path = book.parts.unusedPath(`${folderOf(book.path)}drawings/vmlDrawing`, "vml");
  book.parts.putBytes(path, CONTENT_TYPE, new TextEncoder().encode(`<xml>${LAYOUT}</xml>`));
  const link = book.parts.relate(sheetPath, `${namespacesOf(book).relationships}/vmlDrawing`, path);
  const worksheet = book.parts.xml(sheetPath);
  worksheet.remove(worksheet.child("legacyDrawing"));
  worksheet.add(element("legacyDrawing", pointer(book, worksheet, link)), ORDER.worksheet);
  return path;
}

export function addBoxes(book: Book, sheetPath: string, boxes: readonly NoteBox[], old: readonly Comment[]): void {
  const pictures = new Set(old.flatMap(({ source = "" }) => source.match(PICTURE) ?? []));
  book.parts.rewrite(legacyDrawing(book.parts, sheetPath)?.path ?? addDrawing(book, sheetPath), (vml) => {
    const { ids, blocks } = freeIds(book, vml, boxes.length);
    const shapes = boxes.map((box, index) => shapeOf(box, ids[index] ?? 0, pictures)).join("");
    const type = vml.includes('id="_x0000_t202"') ? "" : BOX_TYPE;
    return vml
      .replace(
        /<xml\b[^>]*/,
        (root) => root + NAMESPACES.filter((one) => !root.includes(one.split('"')[0] ?? "")).join(""),
      )
      .replace(CLAIMED_BLOCKS, (_, start: string) => start + blocks.join(","))
      .replace(/<\/xml>\s*$/, () => `${type}${shapes}</xml>`);
  });
}

export function removeBoxes(parts: Package, sheetPath: string, addresses: ReadonlySet<string>): void {
  const drawing = legacyDrawing(parts, sheetPath);
  const unlessGone = (shape: string) => {
    const cell = notedCell(shape);
    return cell && addresses.has(formatPosition(cell)) ? "" : shape;
  };
  if (drawing) parts.rewrite(drawing.path, (vml) => mapShapes(vml, unlessGone));
}
