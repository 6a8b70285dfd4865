import { type Area, formatArea, quoteSheet } from "../../formula/address.ts";
import { sameFormula } from "../../formula/normal-form.ts";
import { around, intersection, rectOf, sizeOf } from "../../formula/rect.ts";
import type { Shift } from "../../formula/shift.ts";
import { refuse } from "../errors.ts";
import { mapRule } from "../formulas.ts";
import { requireSheet } from "../resolve.ts";
import type { ConditionalFormat, ValidationRule } from "../rules.ts";
import { sameData } from "../same-data.ts";
import { reanchored, shiftFormat, shiftValidation } from "../shift/rules.ts";
import type { Sheet } from "../snapshot.ts";
import { changeSheet, type EditKind, none, sheetOrEmpty } from "./kind.ts";

/** Replaces whatever validation the cells have. Formulas are written for the area's top-left cell. */
export interface SetValidation {
  readonly kind: "set_validation";
  readonly area: Area;
  readonly rule: ValidationRule | null;
}

/** Removes the rule that equals `old` (see `indexOfFormat`), then adds `format`. With both, it changes one rule. */
export interface SetConditionalFormat {
  readonly kind: "set_conditional_format";
  readonly sheet: string;
  readonly old: ConditionalFormat | null;
  readonly format: ConditionalFormat | null;
  /** Its index in the sheet's list, or the end of a shorter list. */
  readonly priority: number;
}

const LONGEST_LIST = 255;

const LONGEST_MESSAGE = 255;

/** Equal but for how Excel spells their formulas. */
function sameRule<Rule extends { readonly formulas: readonly string[] }>(a: Rule, b: Rule): boolean {
  return (
    sameData({ ...a, formulas: a.formulas.length }, { ...b, formulas: b.formulas.length }) &&
    a.formulas.every((formula, index) => sameFormula(formula, b.formulas[index] ?? ""))
  );
}

export function setValidation(sheet: Sheet, { area, rule }: SetValidation): Sheet {
  const kept = sheet.validations.flatMap((old) =>
    around(old.rect, area).map((rect) => ({ rect, rule: reanchored(old.rule, old.rect, rect) })),
  );
  return { ...sheet, validations: rule ? [...kept, { rect: rectOf(area), rule }] : kept };
}

function hasValidation({ validations }: Sheet, { area, rule }: SetValidation): boolean {
  let covered = 0;
  for (const present of validations) {
    const shared = intersection(present.rect, area);
    if (!shared) continue;
    if (!rule || !sameRule(reanchored(present.rule, present.rect, shared), reanchored(rule, area, shared)))
      return false;
    covered += sizeOf(shared);
  }
  return !rule || covered === sizeOf(area);
}

const validationName = ({ area }: SetValidation): string => `the validation of ${formatArea(area)}`;

export const SET_VALIDATION: EditKind<SetValidation> = {
  isLocal: true,
  shiftsOwnFormulas: true,
  effect: () => "none",
  target: ({ area }) => area,
  apply: (snapshot, edit) => changeSheet(snapshot, edit.area.sheet, (sheet) => setValidation(sheet, edit)),
  opposite: none,
  shift(edit, shift) {
    const { area, rule } = edit;
    const pieces = shiftValidation({ rect: area, rule: rule ?? { type: "any", formulas: [] } }, area.sheet, shift);
    return pieces.map((piece) => ({ ...edit, area: { ...area, ...piece.rect }, rule: rule && piece.rule }));
  },
  mapFormulas: (edit, rewrite) => ({
    ...edit,
    rule: edit.rule && mapRule(edit.rule, (formula) => rewrite(formula, edit.area.sheet)),
  }),
  formulas: (edit) => (edit.rule?.formulas ?? []).map((formula) => [formula, () => `In ${validationName(edit)}`]),
  validate(_, edit, { isProposal }) {
    if (!isProposal || !edit.rule) return;
    const { type, formulas, prompt = "", message = "" } = edit.rule;
    if (type === "list" && formulas[0]?.startsWith('="') && formulas[0].length > LONGEST_LIST + '=""'.length)
      refuse(`A typed list has at most ${LONGEST_LIST} characters. Put the choices in cells, and refer to those.`);
    if (Math.max(prompt.length, message.length) > LONGEST_MESSAGE)
      refuse(`A message in ${validationName(edit)} is over ${LONGEST_MESSAGE} characters. Shorten it.`);
  },
  differences: (snapshot, edit) =>
    hasValidation(sheetOrEmpty(snapshot, edit.area.sheet), edit) ? [] : [validationName(edit)],
};

/** Where the sheet has this rule, or -1. Among equal rules, the one at `priority` is preferred. */
export function indexOfFormat({ conditionalFormats }: Sheet, format: ConditionalFormat, priority: number): number {
  const isIt = (other: ConditionalFormat | undefined) => other !== undefined && sameRule(other, format);
  return isIt(conditionalFormats[priority]) ? priority : conditionalFormats.findIndex(isIt);
}

function setConditionalFormat(sheet: Sheet, { old, format, priority }: SetConditionalFormat): Sheet {
  const removed = old ? indexOfFormat(sheet, old, priority) : -1;
  const others = sheet.conditionalFormats.filter((_, index) => index !== removed);
  return { ...sheet, conditionalFormats: format ? others.toSpliced(priority, 0, format) : others };
}

function hasFormat(sheet: Sheet, { old, format, priority }: SetConditionalFormat): boolean {
  const replacesItself = old && format && sameRule(old, format);
  if (old && !replacesItself && indexOfFormat(sheet, old, priority) >= 0) return false;
  return !format || indexOfFormat(sheet, format, priority) >= 0;
}

function formatName({ sheet, old, format }: SetConditionalFormat): string {
  const rect = (format ?? old)?.rects[0];
  return `a conditional format on ${rect ? formatArea({ ...rect, sheet }) : quoteSheet(sheet)}`;
}

/** Either rule may split. */
function shiftFormatEdit(edit: SetConditionalFormat, shift: Shift): SetConditionalFormat[] {
  const olds = edit.old ? shiftFormat(edit.old, edit.sheet, shift) : [];
  const formats = edit.format ? shiftFormat(edit.format, edit.sheet, shift) : [];
  return Array.from({ length: Math.max(olds.length, formats.length) }, (_, index) => ({
    ...edit,
    old: olds[index] ?? null,
    format: formats[index] ?? null,
    priority: edit.priority + index,
  }));
}

export const SET_CONDITIONAL_FORMAT: EditKind<SetConditionalFormat> = {
  isLocal: true,
  shiftsOwnFormulas: true,
  effect: () => "none",
  covers: ({ old, format }) => (format ?? old)?.rects ?? [],
  apply: (snapshot, edit) => changeSheet(snapshot, edit.sheet, (sheet) => setConditionalFormat(sheet, edit)),
  opposite: none,
  shift: shiftFormatEdit,
  mapFormulas(edit, rewrite) {
    const mapped = (rule: ConditionalFormat | null) => rule && mapRule(rule, (formula) => rewrite(formula, edit.sheet));
    return { ...edit, old: mapped(edit.old), format: mapped(edit.format) };
  },
  formulas: (edit) => (edit.format?.formulas ?? []).map((formula) => [formula, () => `In ${formatName(edit)}`]),
  validate(before, edit, { isProposal }) {
    if (isProposal && edit.old && indexOfFormat(requireSheet(before, edit.sheet), edit.old, edit.priority) < 0)
      refuse(`There is no longer ${formatName({ ...edit, format: null })}. Inspect the sheet again.`);
  },
  differences: (snapshot, edit) => (hasFormat(sheetOrEmpty(snapshot, edit.sheet), edit) ? [] : [formatName(edit)]),
};
