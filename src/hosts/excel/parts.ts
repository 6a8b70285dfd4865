import type { SetPart } from "../../workbook/edit.ts";
import { PARTS_NAMESPACE, partsFromXml, partsToXml } from "../../workbook/parts/xml.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { type Link, noResult, type Queue } from "./link.ts";
import type { Queries } from "./queries.ts";

const queuePartIds: Queue<string[]> = ({ workbook }) => {
  const parts = workbook.customXmlParts.getByNamespace(PARTS_NAMESPACE).load("items/id");
  return () => parts.items.map(({ id }) => id);
};

/** There is one XML part, unless two co-authors each made one at the same moment. */
function queueParts(context: Excel.RequestContext, ids: readonly string[]): () => Snapshot["parts"] {
  const texts = ids.map((id) => context.workbook.customXmlParts.getItem(id).getXml());
  return () => Object.fromEntries(texts.flatMap(({ value }) => Object.entries(partsFromXml(value) ?? {})));
}

export async function readParts(questions: Queries): Promise<Snapshot["parts"]> {
  const ids = await questions.askBook(queuePartIds, "part ids");
  return ids.length > 0 ? questions.askBook((context) => queueParts(context, ids), `parts ${ids}`) : {};
}

export async function writeParts(link: Link, edits: readonly SetPart[], signal?: AbortSignal): Promise<void> {
  const ids = await link.batch(queuePartIds, signal);
  const stored = ids.length > 0 ? await link.batch((context) => queueParts(context, ids), signal) : {};
  const parts = new Map(Object.entries(stored));
  for (const { name, text } of edits) {
    if (text === null) parts.delete(name);
    else parts.set(name, text);
  }
  await link.batch((context) => {
    const { customXmlParts } = context.workbook;
    const [first, ...others] = ids.map((id) => customXmlParts.getItem(id));
    const xml = partsToXml(Object.fromEntries(parts));
    context.trace(`store ${edits.map(({ name }) => name).join(", ")} in the workbook`);
    if (parts.size === 0) first?.delete();
    else if (first) first.setXml(xml);
    else customXmlParts.add(xml);
    for (const other of others) other.delete();
    return noResult;
  }, signal);
}
