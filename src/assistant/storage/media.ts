import { isPlainObject } from "es-toolkit";
import { newId } from "../../agent/transcript.ts";
import type { JsonObject } from "../../base/json.ts";

// Screenshots and attached files are most of a conversation's size and never change, so each is stored once, by id.

const isMedium = (item: JsonObject): boolean => "png" in item || "bytes" in item || "image" in item;

/** Media stand in lists. An item for which `change` gives undefined is looked into. */
function mapItems(value: unknown, change: (item: JsonObject) => unknown[] | undefined): unknown {
  if (Array.isArray(value))
    return value.flatMap((item) => (isPlainObject(item) && change(item)) || [mapItems(item, change)]);
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mapItems(inner, change)]));
}

/** By id. */
export type Media = Map<string, JsonObject | undefined>;

const ids = new WeakMap<object, string>();
const split = new WeakMap<object, { item: object; media: Media }>();

/** An entry or a queued message with an id in place of each medium, and the media. The same object each time. */
export function withoutMedia<Item extends object>(whole: Item): { item: Item; media: Media } {
  const media: Media = new Map();
  const refer = (item: JsonObject) => {
    if (!isMedium(item)) return undefined;
    const id = ids.get(item) ?? newId();
    ids.set(item, id);
    media.set(id, item);
    return [{ medium: id }];
  };
  const known = split.get(whole) ?? { item: mapItems(whole, refer) as Item, media };
  split.set(whole, known);
  return known as { item: Item; media: Media };
}

/** A medium that could not be read is left out. */
export function withMedia<Item extends object>(item: Item, media: Media): Item {
  return mapItems(item, ({ medium: id }) => {
    if (typeof id !== "string") return undefined;
    const medium = media.get(id);
    if (medium) ids.set(medium, id);
    return medium ? [medium] : [];
  }) as Item;
}
