import { sameName } from "../../formula/address.ts";
import { BROKEN } from "../../formula/follow.ts";
import { sameFormula } from "../../formula/normal-form.ts";
import { refuse } from "../errors.ts";
import { linesAxis, listedAreas, PRINT_TITLES, printName } from "../page.ts";
import { isAnchor } from "../parts/anchors.ts";
import { sameData } from "../same-data.ts";
import type { Calculation, DefinedName, Snapshot } from "../snapshot.ts";
import { type EditKind, none, replaced, same, unmoved } from "./kind.ts";
import { requireFreeName } from "./limits.ts";

/** Stores one of `Snapshot.parts`, or removes it with null. */
export interface SetPart {
  readonly kind: "set_part";
  readonly name: string;
  readonly text: string | null;
}

export interface SetCalculation {
  readonly kind: "set_calculation";
  readonly change: Partial<Calculation>;
}

/** Defines, redefines or, with null, deletes a name. Formulas that use it stay as they are. */
export interface SetName {
  readonly kind: "set_name";
  readonly name: string;
  /** The sheet that it belongs to. Absent for the whole workbook. */
  readonly sheet?: string;
  readonly definition: Pick<DefinedName, "formula" | "hidden"> | null;
}

export const SET_PART: EditKind<SetPart> = {
  isLocal: true,
  needsNoDetails: true,
  effect: () => "none",
  apply(snapshot, { name, text }) {
    const { [name]: _replaced, ...others } = snapshot.parts;
    return { ...snapshot, parts: text === null ? others : { ...others, [name]: text } };
  },
  opposite: (before, edit) => [{ ...edit, text: before.parts[edit.name] ?? null }],
  shift: unmoved,
  mapFormulas: same,
  validate: none,
  differences: ({ parts }, { name, text }) => ((parts[name] ?? null) === text ? [] : [`the stored ${name}`]),
};

export const SET_CALCULATION: EditKind<SetCalculation> = {
  isLocal: true,
  needsNoDetails: true,
  effect: () => "traced",
  apply: (snapshot, { change }) => ({ ...snapshot, calculation: { ...snapshot.calculation, ...change } }),
  opposite(before, edit) {
    const keys = Object.keys(edit.change) as (keyof Calculation)[];
    return [{ ...edit, change: Object.fromEntries(keys.map((key) => [key, before.calculation[key]])) }];
  },
  shift: unmoved,
  mapFormulas: same,
  validate: none,
  differences: ({ calculation }, { change }) =>
    sameData(calculation, { ...calculation, ...change }) ? [] : ["the calculation settings"],
};

export const findName = ({ names }: Snapshot, { name, sheet = "" }: Omit<DefinedName, "formula">) =>
  names.find((other) => sameName(other.name, name) && sameName(other.sheet ?? "", sheet));

function setName(snapshot: Snapshot, edit: SetName): Snapshot {
  const { kind: _, definition, ...key } = edit;
  const old = findName(snapshot, key);
  return { ...snapshot, names: replaced(snapshot.names, old, definition && { ...key, ...definition }) };
}

/** Excel ignores a print area or titles that belong to the workbook, and refuses those of another sheet. */
function requireOwnSheet({ name, sheet }: SetName, formula: string): void {
  const areas = listedAreas(formula);
  if (sheet === undefined || areas?.some((area) => !sameName(area.sheet, sheet)))
    refuse(`A ${name} belongs to one sheet, and lies on it. Use set_page with that sheet and its own cells.`);
  const axes = areas?.map(linesAxis) ?? [];
  if (name === PRINT_TITLES && new Set(axes.filter(Boolean)).size < axes.length)
    refuse(`${name} are one run of whole rows, of whole columns, or of each, as in 1:3. Use set_page.`);
}

export const SET_NAME: EditKind<SetName> = {
  isLocal: true,
  passesProtection: true,
  effect: (_, edit) => (isAnchor(edit) ? "none" : "any"),
  apply: setName,
  opposite: none,
  shift: unmoved,
  mapFormulas: ({ definition, ...edit }, rewrite) => ({
    ...edit,
    definition: definition && { ...definition, formula: rewrite(definition.formula) },
  }),
  formulas: ({ name, definition }) => (definition ? [[definition.formula, () => `In the name ${name}`]] : []),
  validate(before, edit, { isProposal }) {
    if (isProposal && edit.definition && !findName(before, edit)) requireFreeName(before, edit.name, false);
    if (isProposal && edit.definition && printName(edit.name) && !edit.definition.formula.includes(BROKEN))
      requireOwnSheet(edit, edit.definition.formula);
  },
  differences(snapshot, edit) {
    const [present, wanted] = [findName(snapshot, edit), edit.definition];
    const isSo =
      present && wanted
        ? sameFormula(present.formula, wanted.formula) && present.hidden === wanted.hidden
        : !present && !wanted;
    return isSo
      ? []
      : [isAnchor(edit) ? "the cell of a saved check, pin, lock or sensitivity table" : `the name ${edit.name}`];
  },
};
