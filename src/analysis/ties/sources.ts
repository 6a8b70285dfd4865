import { sortBy, sumBy } from "es-toolkit";
import { type Area, formatArea } from "../../formula/address.ts";
import type { Edit } from "../../workbook/edit.ts";
import { anchoredArea, findAnchor, isAnchor, newAnchor, setAnchor } from "../../workbook/parts/anchors.ts";
import { isSourcePart, SOURCE_PART_PREFIX } from "../../workbook/parts/names.ts";
import { findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { parseRecord, recordText, type SourceRecord } from "./record.ts";

/** A record where it stands now. `block` is absent once its cells have been deleted. */
export interface Source extends SourceRecord {
  readonly anchor: string;
  readonly block?: { readonly sheet: Sheet; readonly area: Area };
}

const sourceParts = ({ parts }: Snapshot) => Object.entries(parts).filter(([name]) => isSourcePart(name));

/** In characters. */
export const sizeOfSources = (snapshot: Snapshot): number => sumBy(sourceParts(snapshot), ([, text]) => text.length);

const parsed = new WeakMap<Snapshot["parts"], readonly Source[]>();

/** In the order of their cells, since a host may keep parts in the order of their random names. */
export function sourcesOf(snapshot: Snapshot): Source[] {
  const records =
    parsed.get(snapshot.parts) ??
    sourceParts(snapshot).flatMap(([name, text]) => {
      const [anchor, record] = [name.slice(SOURCE_PART_PREFIX.length), parseRecord(text)];
      return record && isAnchor({ name: anchor }) ? { ...record, anchor } : [];
    });
  parsed.set(snapshot.parts, records);
  const sources = records.map((source): Source => {
    const area = anchoredArea(snapshot, source.anchor);
    const sheet = area && findSheet(snapshot, area.sheet);
    return sheet ? { ...source, block: { sheet, area: { ...area, sheet: sheet.name } } } : source;
  });
  return sortBy(sources, [
    ({ block }) => (block ? snapshot.sheets.indexOf(block.sheet) : snapshot.sheets.length),
    ({ block }) => block?.area.top,
    ({ block }) => block?.area.left,
  ]);
}

export const saveSource = (area: Area, record: SourceRecord, anchor = newAnchor()): Edit[] => [
  setAnchor(anchor, formatArea(area)),
  { kind: "set_part", name: SOURCE_PART_PREFIX + anchor, text: recordText(record) },
];

export const removeSource = (snapshot: Snapshot, { anchor }: Source): Edit[] => [
  { kind: "set_part", name: SOURCE_PART_PREFIX + anchor, text: null },
  ...(findAnchor(snapshot, anchor) ? [setAnchor(anchor, null)] : []),
];
