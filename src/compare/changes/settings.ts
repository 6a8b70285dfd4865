import { quoteSheet } from "../../formula/address.ts";
import { breaks } from "../../formula/follow.ts";
import type { Edit } from "../../workbook/edit.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import type { DefinedName, Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { Alignment } from "../align/alignment.ts";
import type { FormulaFollower } from "../align/formulas.ts";
import { described, type Found } from "./found.ts";
import type { Retired } from "./retired.ts";

/** Excel keeps these for its filters, its print settings and its newer functions. */
const OWN_NAME = /^_xl|^_FilterDatabase$/i;

const namesOf = ({ names }: Snapshot): DefinedName[] => modelNames(names).filter(({ name }) => !OWN_NAME.test(name));
const spelled = ({ name, sheet }: DefinedName): string => (sheet === undefined ? name : `${quoteSheet(sheet)}!${name}`);

export interface NameChanges {
  readonly found: Found[];
  /** The names that have gone, at the new addresses, for the old formulas that use them. */
  readonly removed: DefinedName[];
}

export function nameChanges(alignment: Alignment, formulas: FormulaFollower, retired: Retired): NameChanges {
  const added = new Map(namesOf(alignment.now).map((name) => [spelled(name).toLowerCase(), name]));
  const result: NameChanges = { found: [], removed: [] };
  const report = (old: DefinedName | undefined, now: DefinedName | undefined, revert?: Edit[], undo?: Edit) => {
    const label = (now ?? old)?.name;
    const places = [old && spelled(old), now && spelled(now)] as const;
    const change = described("name", places, [old?.formula, now?.formula], { label, revert });
    result.found.push({ change, undo: undo && { stage: "setting", edits: [undo] } });
  };
  const setting = ({ name, sheet }: DefinedName, definition: DefinedName | null): Edit => ({
    kind: "set_name",
    name,
    ...(sheet !== undefined && { sheet }),
    definition: definition && { formula: definition.formula, ...(definition.hidden && { hidden: true }) },
  });
  for (const old of namesOf(alignment.old)) {
    const sheet = old.sheet && alignment.ofOld(old.sheet)?.now.name;
    if (old.sheet !== undefined && sheet === undefined) continue;
    const name = formulas.renames.find((rename) => rename.old === old.name)?.now ?? old.name;
    const key = spelled({ ...old, name, sheet }).toLowerCase();
    const now = added.get(key);
    added.delete(key);
    if (now && formulas.isUnchanged(old.formula, now.formula, {})) {
      if (name === old.name) continue;
      result.found.push({ change: described("name", [spelled(old), spelled(now)], [old.name, name], { label: name }) });
      continue;
    }
    const followed = { ...old, name, sheet, formula: formulas.follow(old.formula, {}) };
    const kept = { ...followed, formula: formulas.follow(old.formula, {}, retired.refer) };
    const revert = breaks(old.formula, followed.formula) ? undefined : [setting(followed, followed)];
    report(old, now, revert, now && setting(kept, kept));
    if (!now) result.removed.push(kept);
  }
  for (const now of added.values())
    if (now.sheet === undefined || alignment.ofNew(now.sheet)) report(undefined, now, [setting(now, null)]);
  return result;
}

const VISIBILITY: Readonly<Record<Sheet["visibility"], string>> = {
  visible: "shown",
  hidden: "hidden",
  veryHidden: "very hidden",
};

const SETTINGS: Readonly<Record<string, (snapshot: Snapshot) => string>> = {
  Calculation: ({ calculation }) => calculation.mode.replace("automaticExceptTables", "automatic except data tables"),
  Iteration: ({ calculation: { iterate, maxIterations, maxChange } }) =>
    iterate ? `up to ${maxIterations} rounds, to within ${maxChange}` : "off",
  "Date system": ({ date1904 }) => (date1904 ? "1904" : "1900"),
  "Precision as displayed": ({ precisionAsDisplayed }) => (precisionAsDisplayed ? "on" : "off"),
};

export function settingChanges({ old, now, pairs }: Alignment): Found[] {
  const ofWorkbook = Object.entries(SETTINGS).map(([label, read]) =>
    described("setting", [undefined, undefined], [read(old), read(now)], { label }),
  );
  const ofSheets = pairs.flatMap(({ old: before, now: after }) => {
    const places = [before.name, after.name] as const;
    const revert: Edit[] = [{ kind: "set_sheet", sheet: after.name, change: { visibility: before.visibility } }];
    const locked = (sheet: Sheet) => (sheet.protected ? "protected" : "unprotected");
    return [
      described("hidden", places, [VISIBILITY[before.visibility], VISIBILITY[after.visibility]], {
        label: "Sheet",
        revert,
      }),
      described("setting", places, [locked(before), locked(after)], { label: "Sheet" }),
    ];
  });
  return [...ofWorkbook, ...ofSheets].filter(({ before, after }) => before !== after).map((change) => ({ change }));
}
