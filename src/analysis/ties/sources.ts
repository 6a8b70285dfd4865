import { sumBy } from "es-toolkit";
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

export function sourcesOf(snapshot: Snapshot): Source[] {
  const records =
    parsed.get(snapshot.parts) ??
    sourceParts(snapshot).flatMap(([name, text]) => {
      const [anchor, record] = [name.slice(SOURCE_PART_PREFIX.length), parseRecord(text)];
      return record && isAnchor({ name: anchor }) ? { ...record, anchor } : [];
    });
  parsed.set(snapshot.parts, records);
  return records.map((source) => {
    const area = anchoredArea(snapshot, source.anchor);
    const sheet = area && findSheet(snapshot, area.sheet);
    return sheet ? { ...source, block: { sheet, area: { ...area, sheet: sheet.name } } } : source;
  });
}

export const saveSource = (area: Area, record: SourceRecord, anchor = newAnchor()): Edit[] => [
  setAnchor(anchor, formatArea(area)),
  { kind: "set_part", name: SOURCE_PART_PREFIX + anchor, text: recordText(record) },
];

export const removeSource = (snapshot: Snapshot, { anchor }: Source): Edit[] => [
  { kind: "set_part", name: SOURCE_PART_PREFIX + anchor, text: null },
  ...(findAnchor(snapshot, anchor) ? [setAnchor(anchor, null)] : []),
];
