import { sumBy } from "es-toolkit";
import { groupBy } from "../base/lists.ts";
import { capitalized, counted, someOf, withAnd } from "../base/wording.ts";
import { ORDER } from "./bridge/groups.ts";
import { type Bridge, type Change, type ChangeKind, type Comparison, differs, hasMoved } from "./comparison.ts";

const KIND_NAMES: Readonly<Record<ChangeKind, readonly [one: string, many: string]>> = {
  hardcode: ["formula typed over", "formulas typed over"],
  formula: ["formula", "formulas"],
  input: ["input", "inputs"],
  name: ["name", "names"],
  label: ["label", "labels"],
  hidden: ["hiding or showing", "hidings or showings"],
  validation: ["validation rule", "validation rules"],
  setting: ["setting", "settings"],
  object: ["note or chart", "notes or charts"],
  format: ["format", "formats"],
};

export const kindTitle = (kind: ChangeKind): string =>
  kind === "hidden" ? "Hidden or shown" : capitalized(KIND_NAMES[kind][1]);

/** What changed, in one or two sentences. */
export function summaryOf(comparison: Comparison): string {
  const { unrelated, structure, changes, effects } = comparison;
  if (unrelated)
    return "These are unrelated workbooks, not two versions of one. They share too few labels and figures to compare.";
  if (!differs(comparison)) return "No differences.";
  const kinds = [...groupBy(changes, ({ kind }) => kind)].map(([kind, { length }]) =>
    counted(length, ...KIND_NAMES[kind]),
  );
  const parts = [
    ...(structure.length > 0 ? [`${structure.length.toLocaleString("en-US")} to the structure`] : []),
    ...kinds,
  ];
  const total = structure.length + changes.length;
  const edits = total > 0 ? `${counted(total, "change")}: ${withAnd(parts)}.` : "Nothing was edited.";
  const results =
    effects > 0
      ? `${counted(effects, "formula")} recalculated to another result.`
      : "Every other formula has the same result as before.";
  return `${edits} ${results}`;
}

export function movementOf(bridge: Bridge): string {
  const { from, to, change } = bridge.shown;
  if (!hasMoved(bridge)) return `${to}, unchanged`;
  return `${from || "blank"} → ${to || "blank"}${bridge.unexplained === null ? "" : ` (${change})`}`;
}

export const placeOf = ({ old, new: now }: Change): string => now ?? old ?? "Workbook";

/** What there is to say of an entry's place and extent besides its address. */
export function asideOf({ old, new: now, each, shown }: Change): string {
  const wasElsewhere = old !== null && now !== null && old !== now;
  return [
    shown.result && `the formula gave ${shown.result}`,
    each && `first of ${counted(each.length, "cell")}, which vary`,
    wasElsewhere && `was ${old}`,
  ]
    .filter(Boolean)
    .join("; ");
}

function bridgeLines(bridge: Bridge, exact: boolean): string[] {
  const { label, output, steps, shown, unexplained, reason } = bridge;
  const figure = (text: string, number: unknown) => (exact ? `${text} [${number}]` : text);
  const width = Math.max(shown.unexplained.length, ...steps.map((step) => step.shown.length));
  const line = (text: string, number: unknown, words: string) => `  ${figure(text.padStart(width), number)}  ${words}`;
  return [
    figure(`${label} (${output}): ${movementOf(bridge)}`, `${bridge.from} → ${bridge.to}`),
    ...steps.map((step) => line(step.shown, step.delta, `${step.label} (${someOf(step.cells, 3)})`)),
    ...(reason ? [line(shown.unexplained, unexplained, `Unexplained: ${reason}.`)] : []),
  ];
}

export interface Section {
  readonly title: string;
  readonly lines: readonly string[];
}

/** The whole comparison in words, the effect first. With `exact`, a bridge also has its figures unrounded. */
export function sectionsOf(comparison: Comparison, exact = false): Section[] {
  const { structure, changes, bridges, findings, notCompared } = comparison;
  const isOrdered = sumBy(bridges, ({ steps }) => Number(steps.length > 1)) > 0;
  const found = (list: typeof findings.added) =>
    list.map(({ severity, rule, cells, message }) => `${severity} ${rule} ${someOf(cells, 3)}: ${message}`);
  const changeLine = (change: Change) => {
    const [label, aside] = [change.label ? ` (${change.label})` : "", asideOf(change)];
    return `${placeOf(change)}${label}: ${change.shown.before} → ${change.shown.after}${aside && ` [${aside}]`}`;
  };
  return [
    {
      title: "Outputs",
      lines: [...bridges.flatMap((bridge) => bridgeLines(bridge, exact)), ...(isOrdered ? [ORDER] : [])],
    },
    { title: "Not compared", lines: notCompared },
    { title: "New findings", lines: found(findings.added) },
    { title: "Findings that are gone", lines: found(findings.removed) },
    { title: "Structure", lines: structure.map(({ description }) => description) },
    ...[...groupBy(changes, ({ kind }) => kind)].map(([kind, list]) => ({
      title: kindTitle(kind),
      lines: list.map(changeLine),
    })),
  ].filter(({ lines }) => lines.length > 0);
}
