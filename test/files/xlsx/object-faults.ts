import { posix } from "node:path";
import { strFromU8 } from "fflate";
import { formatPosition, parseRect } from "../../../src/formula/address.ts";
import { covers, overlaps, widthOf } from "../../../src/formula/rect.ts";

export const repeats = (items) => new Set(items).size < items.length;

const values = (elements, attribute) => elements.flatMap((element) => element.get(attribute) ?? []);
const settings = (elements, name) => elements.map((element) => element.child(name)?.get("val"));
const rangesOf = (element) => (element.get("sqref") ?? element.child("sqref")?.text ?? "").split(" ").map(parseRect);
const overlap = (rects) => rects.some((rect, index) => rects.slice(0, index).some((other) => overlaps(rect, other)));

/** Prefixes that the part uses and nowhere declares. */
export function prefixFaults(root) {
  const xml = root.toXml();
  const used = new Set([...xml.matchAll(/<(\w+):/g)].map(([, prefix]) => prefix));
  return [...used].filter((prefix) => !xml.includes(`xmlns:${prefix}=`)).map((prefix) => `${prefix}: is not declared`);
}

function* ruleFaults(sheet, formatCount) {
  const parts = sheet.children().filter(({ name }) => name !== "sheetData");
  const all = (name) => parts.flatMap((part) => (part.name === name ? part : part.descendants(name)));
  const rules = all("cfRule");
  if (rules.some((rule) => !rule.get("priority") && !rule.get("id"))) yield "a rule has no priority";
  if (repeats(values(rules, "priority"))) yield "a priority is repeated";
  if (repeats(values(rules, "id"))) yield "a rule's id is repeated";
  if (all("id").some(({ text }) => !values(rules, "id").includes(text))) yield "a data bar has lost its extension";
  if (rules.some((rule) => rule.number("dxfId") >= formatCount)) yield "a rule's format is missing";
  const validated = all("dataValidation").flatMap(rangesOf);
  if ([...validated, ...all("conditionalFormatting").flatMap(rangesOf)].includes(undefined))
    yield "a rule has no range";
  else if (overlap(validated)) yield "validations overlap";
  if (overlap(values(all("mergeCell"), "ref").map(parseRect))) yield "merges overlap";
}

function* filterFaults(filter) {
  const offsets = values(filter?.children("filterColumn") ?? [], "colId");
  if (repeats(offsets) || offsets.some((offset) => offset >= widthOf(parseRect(filter.get("ref"))))) {
    yield "a filter's column is outside it";
  }
}

function* tableFaults(table) {
  const [rect, columns, filter] = [
    parseRect(table.get("ref")),
    table.descendants("tableColumn"),
    table.child("autoFilter"),
  ];
  if (columns.length !== widthOf(rect)) yield "a table's columns do not fill it";
  if (repeats(values(columns, "id")) || repeats(values(columns, "name"))) yield "a table's column is repeated";
  if (filter && !covers(rect, parseRect(filter.get("ref")))) yield "a table's filter is outside it";
  yield* filterFaults(filter);
}

function* commentFaults([comments], [threads], drawings) {
  const notes = comments?.descendants("comment") ?? [];
  const boxes = drawings.flatMap((vml) =>
    [...vml.matchAll(/ObjectType="Note".*?Row>(\d+)<.*?Column>(\d+)</gs)].map(([, row, column]) =>
      formatPosition({ row: Number(row), column: Number(column) }),
    ),
  );
  if (repeats(boxes) || String(values(notes, "ref").sort()) !== String(boxes.sort())) yield "notes and boxes differ";
  if (notes.some((note) => !comments.child("authors").children()[note.number("authorId")]))
    yield "an author is missing";
  if (values(threads?.children() ?? [], "ref").some((ref) => !boxes.includes(ref))) yield "a thread has no note";
  if (drawings.some((vml) => repeats(vml.match(/\sid="_x0000_s\d+"/g) ?? []))) yield "a shape's id is repeated";
}

function* chartFaults(chart) {
  const series = chart.descendants("ser");
  if (repeats(settings(series, "idx")) || repeats(settings(series, "order"))) yield "a series' number is repeated";
  const contents = chart.descendants("plotArea")[0]?.children() ?? [];
  const axes = settings(
    contents.filter(({ name }) => name.endsWith("Ax")),
    "axId",
  );
  const wanted = contents.flatMap((part) => values([...part.children("axId"), ...part.children("crossAx")], "val"));
  if (wanted.some((id) => !axes.includes(id) && id !== "0")) yield "an axis is missing";
}

function targetsOf(path, xml) {
  const links = xml[posix.join(posix.dirname(path), "_rels", `${posix.basename(path)}.rels`)]?.children() ?? [];
  return links.map((link) => posix.resolve("/", posix.dirname(path), link.get("Target")).slice(1));
}

function* sheetFaults(path, files, xml, formatCount) {
  const [sheet, targets] = [xml[path], targetsOf(path, xml)];
  const related = (name) => targets.map((target) => xml[target]).filter((root) => root?.name === name);
  const drawings = targets.filter((target) => target.endsWith(".vml")).map((target) => strFromU8(files[target] ?? []));
  yield* ruleFaults(sheet, formatCount);
  yield* filterFaults(sheet.child("autoFilter"));
  yield* commentFaults(related("comments"), related("ThreadedComments"), drawings);
  if (related("comments").length > 0 && !sheet.child("legacyDrawing")) yield "notes have no drawing";
  if (related("table").length !== (sheet.child("tableParts")?.children().length ?? 0)) yield "a table is not listed";
}

/** What Excel would repair in rules, tables, comments and charts. `xml` has the root of each part in `files`. */
export function objectFaults(files, xml) {
  const roots = (name) => Object.values(xml).filter((root) => root.name === name);
  const formatCount = roots("styleSheet")[0]?.child("dxfs")?.children().length ?? 0;
  const reached = new Set([""]);
  for (const path of reached) for (const target of targetsOf(path, xml)) reached.add(target);
  const faultsOf = {
    worksheet: (path) => sheetFaults(path, files, xml, formatCount),
    table: (path) => tableFaults(xml[path]),
    chartSpace: (path) => chartFaults(xml[path]),
  };
  return [
    ...["id", "displayName"]
      .filter((key) => repeats(values(roots("table"), key)))
      .map((key) => `a table's ${key} is repeated`),
    ...Object.keys(files)
      .filter((path) => /^xl\/.*\.(xml|vml)$/.test(path) && !reached.has(path))
      .map((path) => `nothing points to ${path}`),
    ...Object.entries(xml).flatMap(([path, { name }]) =>
      [...(faultsOf[name]?.(path) ?? [])].map((fault) => `${path}: ${fault}`),
    ),
  ];
}
