import { difference } from "es-toolkit";
import { upgradeList } from "../../analysis/saved/upgrade.ts";
import { isObject, type JsonObject } from "../../base/json.ts";
import type { RuleName } from "../../checks/rules.ts";
import type { Edit } from "../../workbook/edit.ts";
import { isAnchor, setAnchor } from "../../workbook/parts/anchors.ts";

/** From one version to the next, by the kind of record: the first part of its key. A kind that is absent stays as it is. */
type Migration = Readonly<Record<string, (data: unknown) => unknown>>;

const SEVERITY_OF: JsonObject = { certain: "error", judgment: "warning", suspicion: "note" };
const RULE_OF: Readonly<Record<string, RuleName>> = {
  "new-error": "error-value",
  "new-circularity": "circularity",
  "failing-assertion": "failing-check",
  "unfailing-check": "vacuous-check",
};

/** Damaged data passes through unchanged, for the record's schema to refuse. */
const mapObjects = (list: unknown, map: (item: JsonObject) => unknown): unknown =>
  Array.isArray(list) ? list.map((item) => (isObject(item) ? map(item) : item)) : list;

/** A what-if was known by its tool's name. A round's facts had weights and rule names of their own. */
function upgradedEntry(entry: JsonObject): JsonObject {
  if (entry.kind === "call" && isObject(entry.call) && entry.call.name === "what_if")
    return { ...entry, hypothetical: true };
  if (entry.kind !== "round" || !isObject(entry.examination)) return entry;
  const { facts, ...examination } = entry.examination;
  const findings = mapObjects(facts, ({ rule, weight, ...rest }) => ({
    ...rest,
    rule: RULE_OF[String(rule)] ?? rule,
    severity: SEVERITY_OF[String(weight)],
  }));
  return { ...entry, examination: { ...examination, findings } };
}

/** The journal holds the stored lists as it wrote them, and must find them as the workbook now shows them. */
function withAnchors(change: JsonObject): JsonObject {
  const upgrade = (edits: unknown): Edit[] =>
    (edits as Edit[]).flatMap((edit) => {
      const upgraded = edit.kind === "set_part" ? upgradeList(edit.name, edit.text) : [];
      return upgraded.length > 0 ? upgraded : edit;
    });
  if (![change.result, change.inverse].every((edits) => Array.isArray(edits) && edits.every(isObject))) return change;
  const [result, inverse] = [upgrade(change.result), upgrade(change.inverse)];
  const anchors = (edits: readonly Edit[]) =>
    edits.flatMap((edit) => (edit.kind === "set_name" && isAnchor(edit) ? edit.name : []));
  const removing = (own: readonly Edit[], other: readonly Edit[]) => [
    ...own,
    ...difference(anchors(other), anchors(own)).map((anchor) => setAnchor(anchor, null)),
  ];
  return { ...change, result: removing(result, inverse), inverse: removing(inverse, result) };
}

/** The first leads from version 1 to 2. Until a version is released, further changes extend its migration. */
const MIGRATIONS: readonly Migration[] = [
  {
    conversation: (data) => (isObject(data) ? { ...data, entries: mapObjects(data.entries, upgradedEntry) } : data),
    journal: (data) => mapObjects(data, withAnchors),
  },
];

/** Of every stored record. */
export const STORED_VERSION = MIGRATIONS.length + 1;

export const migrate = (kind: string, version: number, data: unknown): unknown =>
  MIGRATIONS.slice(version - 1).reduce((older, migration) => migration[kind]?.(older) ?? older, data);
