import { z } from "zod";
import { parseJson } from "../../base/json.ts";
import type { Edit, SetPart } from "../edit.ts";
import { refuse } from "../errors.ts";
import type { Snapshot } from "../snapshot.ts";
import { ANCHOR_PREFIX, findAnchor, newAnchor, referenceOf, setAnchor } from "./anchors.ts";
import { DISMISSED_PART } from "./names.ts";

/** A versioned list kept in the workbook. The file may be a stranger's, so what does not parse reads as empty. */
export function storedList<Item>(name: string, version: number, item: z.ZodType<Item>) {
  const schema = z.object({ version: z.literal(version), items: z.array(item) });
  const newer = z.object({ version: z.number().gt(version) });
  const parse = (text: string | null | undefined) => schema.safeParse(parseJson(text ?? "")).data?.items;
  const edit = (items: readonly Item[]): SetPart => ({
    kind: "set_part",
    name,
    text: items.length > 0 ? JSON.stringify({ version, items }, null, 1) : null,
  });
  return {
    name,
    parse,
    edit,
    read: (snapshot: Snapshot): Item[] => parse(snapshot.parts[name]) ?? [],
    write(snapshot: Snapshot, items: readonly Item[]): SetPart {
      if (newer.safeParse(parseJson(snapshot.parts[name] ?? "")).success)
        refuse(`This workbook's ${name} were saved by a newer Crossfoot. Update it to change them.`);
      return edit(items);
    },
  };
}

/** Gives the anchor that will hold a reference. */
export type Anchor = (reference: string) => string;

/** A stored list whose items hold anchors in place of addresses. */
export function anchoredList<Item>(name: string, item: z.ZodType<Item>, anchorsOf: (item: Item) => readonly string[]) {
  const list = storedList(name, 2, item);
  return {
    ...list,
    /** Also makes the anchors that the items ask for, and removes those that no item holds any longer. */
    write(snapshot: Snapshot, itemsWith: (anchor: Anchor) => readonly Item[]): Edit[] {
      const old = new Set(list.read(snapshot).flatMap(anchorsOf));
      const known = new Map([...old].map((anchor) => [referenceOf(snapshot, anchor), anchor]));
      const made = new Map<string, string>();
      const items = itemsWith((reference) => {
        const anchor = known.get(reference) ?? made.get(reference) ?? newAnchor();
        if (!old.has(anchor)) made.set(reference, anchor);
        return anchor;
      });
      const held = new Set(items.flatMap(anchorsOf));
      return [
        ...[...made].flatMap(([reference, anchor]) => (held.has(anchor) ? setAnchor(anchor, reference) : [])),
        list.write(snapshot, items),
        ...[...old].flatMap((anchor) =>
          held.has(anchor) || !findAnchor(snapshot, anchor) ? [] : setAnchor(anchor, null),
        ),
      ];
    },
  };
}

/** The only names that a stored list can make us change or remove. */
export const anchorSchema = z.string().startsWith(ANCHOR_PREFIX);

/** Ids of findings. */
export const dismissedFindings = storedList(DISMISSED_PART, 1, z.string());
