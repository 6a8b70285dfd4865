import { mapValues } from "es-toolkit";
import { applyAll } from "../apply.ts";
import type { Edit } from "../edit.ts";
import type { PageChange } from "../page.ts";
import { sameData } from "../same-data.ts";
import { findSheet, type Sheet, type Snapshot } from "../snapshot.ts";
import { headerOf } from "../tables.ts";
import { boundBetween } from "./cell-bound.ts";
import { contentsBetween, formatsBetween, linesBetween } from "./cells.ts";
import { namesBetween, objectsBetween, removalsBetween, tablesBetween } from "./objects.ts";

type Stage = (from: Snapshot, to: Snapshot) => Edit[];

const eachSheet =
  (between: (from: Sheet, to: Sheet) => Edit[]): Stage =>
  (from, to) =>
    to.sheets.flatMap((sheet) => {
      const old = findSheet(from, sheet.name);
      return old && old !== sheet ? between(old, sheet) : [];
    });

/** The keys of `to` whose values `from` does not have. */
function changedIn<Settings extends object>(from: Settings, to: Settings): Partial<Settings> | undefined {
  const keys = (Object.keys(to) as (keyof Settings)[]).filter((key) => !sameData(from[key], to[key]));
  return keys.length > 0 ? (Object.fromEntries(keys.map((key) => [key, to[key]])) as Partial<Settings>) : undefined;
}

function viewsBetween(from: Sheet, to: Sheet): Edit[] {
  const viewOf = ({ visibility, gridlines, frozen }: Sheet) => ({ visibility, gridlines, frozen: frozen ?? null });
  const change = changedIn(viewOf(from), viewOf(to));
  return change ? [{ kind: "set_sheet", sheet: to.name, change }] : [];
}

function pagesBetween({ page: old = {} }: Sheet, { name, page }: Sheet): Edit[] {
  const change = changedIn<PageChange>(old, { ...mapValues(old, () => null), ...page });
  return change ? [{ kind: "set_page", sheet: name, change }] : [];
}

function settingsBetween(from: Snapshot, to: Snapshot): Edit[] {
  const change = changedIn(from.calculation, to.calculation);
  const parts = Object.keys({ ...from.parts, ...to.parts }).filter((name) => from.parts[name] !== to.parts[name]);
  return [
    ...parts.map((name): Edit => ({ kind: "set_part", name, text: to.parts[name] ?? null })),
    ...(change ? [{ kind: "set_calculation", change } as const] : []),
  ];
}

const headersOf = ({ tables }: Sheet) => tables.filter(({ hasHeader }) => hasHeader).map(headerOf);

const [CONTENTS, FORMATS] = [eachSheet(contentsBetween), eachSheet(formatsBetween)];

/** In an order that Excel accepts: a table needs its headers, and a formula the tables that it names. */
const STAGES: readonly Stage[] = [
  eachSheet(removalsBetween),
  eachSheet((from, to) => contentsBetween(from, to, headersOf(to))),
  eachSheet(tablesBetween),
  namesBetween,
  CONTENTS,
  // Before formats, since Excel restyles a cell that gains or loses a link.
  eachSheet(boundBetween),
  FORMATS,
  eachSheet(objectsBetween),
  eachSheet(linesBetween),
  eachSheet(viewsBetween),
  eachSheet(pagesBetween),
  settingsBetween,
];

/** Like `diff`, but tables and lines are left to follow the cells. */
export function diffContents(from: Snapshot, to: Snapshot): Edit[] {
  const stages = [removalsBetween, contentsBetween, boundBetween, formatsBetween, objectsBetween].map((between) =>
    eachSheet(between),
  );
  return [...stages, namesBetween, settingsBetween].flatMap((stage) => stage(from, to));
}

/** The edits that turn one snapshot into another, moving no cell. Only the sheets that both have are compared. */
export function diff(from: Snapshot, to: Snapshot): Edit[] {
  let snapshot = from;
  return STAGES.flatMap((stage) => {
    const edits = stage(snapshot, to);
    // No later stage looks at what these two set, and applying them can mean a copy of every cell.
    if (stage !== CONTENTS && stage !== FORMATS) snapshot = applyAll(snapshot, edits);
    return edits;
  });
}
