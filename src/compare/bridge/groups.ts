import { rowLabel } from "../../analysis/structure/labels.ts";
import { splitWhere } from "../../base/lists.ts";
import { counted, someOf } from "../../base/wording.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import type { Edit } from "../../workbook/edit.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { type Found, STAGES, type Stage } from "../changes/found.ts";
import type { FoundStructure } from "../changes/structure.ts";
import type { Change, Step } from "../comparison.ts";

/** The smallest step of a bridge: one change, one line of inputs, or what was inserted or deleted in one place. */
export interface Group {
  readonly label: string;
  readonly stage: Stage | "deleted";
  readonly area?: Area;
  readonly cells: readonly string[];
  readonly changes: readonly number[];
  /** What takes it back in the new version, or for a deletion, makes it in the old one. */
  readonly edits: readonly Edit[];
}

/** From this many up, the inputs changed along one row are one step. */
const SERIES = 3;
const LONGEST_VALUE = 24;

export const ORDER =
  "Steps interact, so each is measured after those before it: deletions, moves, whatever cannot be calculated, names, additions, formulas typed over, formulas, inputs and then cleared cells, each in sheet order.";

function labelOf({ kind, label, new: place, shown, each }: Change, stage: Stage): string {
  const name = label ?? place ?? "";
  if (stage === "setting") return kind === "name" ? `Name ${name} redefined` : `Rows ${place} ${shown.after}`;
  if (stage === "added" || stage === "cleared") return `${name}: ${stage}`;
  if (stage === "formula") return `${name}: formula changed`;
  if (stage === "hardcode") return `${name}: typed over a formula`;
  const isShort = !each && Math.max(shown.before.length, shown.after.length) <= LONGEST_VALUE;
  return isShort ? `${name}: ${shown.before} → ${shown.after}` : `${name}: changed`;
}

export function structureGroups(structure: readonly FoundStructure[], kind: "inserted" | "deleted"): Group[] {
  return structure.flatMap(({ change, contents }): Group[] => {
    if (change.kind !== kind || !contents) return [];
    const { area, clear: edits } = contents;
    const stage = kind === "deleted" ? kind : "added";
    return [{ label: change.description, stage, area, cells: [formatArea(area)], changes: [], edits }];
  });
}

/** In the order in which they are applied. `found` is in the order of `Comparison.changes`. */
export function groupsOf(now: Snapshot, found: readonly Found[], structure: readonly FoundStructure[]): Group[] {
  const single = found.flatMap(({ change, undo }, index): Group[] =>
    undo ? [{ ...undo, label: labelOf(change, undo.stage), cells: [change.new ?? ""], changes: [index] }] : [],
  );
  const order = new Map(now.sheets.map(({ name }, index) => [name, index]));
  const rank = ({ stage, area }: Group) => [
    STAGES.indexOf(stage as Stage),
    order.get(area?.sheet ?? "") ?? -1,
    area?.top ?? 0,
    area?.left ?? 0,
  ];
  const sorted = [...structureGroups(structure, "inserted"), ...single]
    .map((group) => ({ group, rank: rank(group) }))
    .sort((a, b) => a.rank.reduce((lead, part, index) => lead || part - (b.rank[index] ?? 0), 0))
    .map(({ group }) => group);
  const lineOf = ({ area }: Group) => {
    const sheet = area && findSheet(now, area.sheet);
    return area && sheet && rowLabel(sheet, area.top, area.left, now.date1904);
  };
  const isApart = (a: Group, b: Group) =>
    a.stage !== b.stage ||
    [a, b].some(({ area, changes }) => !area || area.bottom > area.top || changes.length === 0) ||
    a.area?.sheet !== b.area?.sheet ||
    a.area?.top !== b.area?.top ||
    lineOf(a) !== lineOf(b);
  return splitWhere(sorted, isApart).flatMap((line): Group[] => {
    const [first] = line;
    if (!first || line.length < SERIES) return line;
    const label = `${lineOf(first) ?? `Row ${(first.area?.top ?? 0) + 1} of ${first.area?.sheet}`}: ${tally(line)}`;
    return [{ ...first, ...together(line), label, edits: line.flatMap(({ edits }) => edits) }];
  });
}

const NOUNS: Readonly<Record<Group["stage"], readonly [one: string, many: string]>> = {
  deleted: ["deletion", "deletions"],
  setting: ["change to names or hidden rows", "changes to names or hidden rows"],
  added: ["addition", "additions"],
  formula: ["formula changed", "formulas changed"],
  hardcode: ["formula typed over", "formulas typed over"],
  input: ["input changed", "inputs changed"],
  cleared: ["range cleared", "ranges cleared"],
};

const countOf = (groups: readonly Pick<Group, "changes">[]): number =>
  groups.reduce((count, { changes }) => count + Math.max(changes.length, 1), 0);

function tally(groups: readonly Group[]): string {
  const [stage, other] = new Set(groups.map((group) => group.stage));
  return stage && !other ? counted(countOf(groups), ...NOUNS[stage]) : counted(countOf(groups), "change");
}

/** Several groups as one step. */
export function together(groups: readonly Group[]): Omit<Step, "delta" | "shown"> {
  const [first] = groups;
  const sheets = someOf([...new Set(groups.flatMap(({ area }) => area?.sheet ?? []))], 2);
  return {
    label: first && groups.length === 1 ? first.label : `${tally(groups)}${sheets && ` on ${sheets}`}`,
    cells: groups.flatMap(({ cells }) => cells),
    changes: groups.flatMap(({ changes }) => changes),
    ...(first?.stage === "deleted" && { isDeletion: true }),
  };
}
