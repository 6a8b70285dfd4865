import type { JobOptions } from "../base/job.ts";
import { someOf, withAnd } from "../base/wording.ts";
import { copyAfter, copyOf } from "../calc/what-if/copy.ts";
import { type Area, formatArea } from "../formula/address.ts";
import { widthOf } from "../formula/rect.ts";
import { fitting } from "../workbook/diff/compare.ts";
import { refuse } from "../workbook/errors.ts";
import { resolveArea } from "../workbook/resolve.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { align } from "./align/align.ts";
import type { Alignment } from "./align/alignment.ts";
import { areUnrelated } from "./align/kinship.ts";
import { bridgesOf } from "./bridge/bridges.ts";
import { namedOutputs, outputsFor } from "./bridge/outputs.ts";
import { CellComparer } from "./changes/cells.ts";
import type { Found } from "./changes/found.ts";
import { formatChanges, hasAllFormats, hasAllLines, lineChanges } from "./changes/looks.ts";
import { objectChanges } from "./changes/objects.ts";
import { Retired } from "./changes/retired.ts";
import { nameChanges, settingChanges } from "./changes/settings.ts";
import { structureChanges } from "./changes/structure.ts";
import { CHANGE_KINDS, type CompareRequest, type Comparison } from "./comparison.ts";
import { findingsBetween } from "./findings.ts";

/** How much of the time has gone when the bridges start, and when they end. */
const PROGRESS = { bridges: 0.2, findings: 0.6 };

function keyColumns(now: Snapshot, keys: readonly string[]): Area[] {
  return keys.map((key) => {
    const area = resolveArea(now, key);
    if (widthOf(area) > 1) refuse(`The key ${key} is more than one column. Name one, as in Sales!A:A.`);
    return area;
  });
}

/** What was edited between two versions, with nothing calculated. */
export function differencesOf(old: Snapshot, now: Snapshot, keys: readonly Area[] = []) {
  const [alignment, formulas] = align(old, now, keys);
  const retired = new Retired(old);
  const cells = new CellComparer(alignment, formulas, retired).compare();
  const names = nameChanges(alignment, formulas, retired);
  const ofSheets = alignment.pairs.flatMap((pair): Found[] => [
    ...formatChanges(pair, now),
    ...lineChanges(pair, "rows"),
    ...lineChanges(pair, "columns"),
    ...objectChanges(pair, formulas).map((change) => ({ change })),
  ]);
  const rank = ({ change }: Found) => CHANGE_KINDS.indexOf(change.kind);
  return {
    ...cells,
    alignment,
    found: [...cells.found, ...names.found, ...settingChanges(alignment), ...ofSheets].sort(
      (a, b) => rank(a) - rank(b),
    ),
    structure: structureChanges(alignment),
    retired: { sheets: retired.sheets, names: names.removed },
  };
}

function notCompared({ old, now, pairs }: Alignment): string[] {
  const unread = [old, now].flatMap(({ name, unread }) =>
    unread.map(({ area, what = "cells", reason }) => `The ${what} of ${formatArea(area)} in ${name}: ${reason}`),
  );
  const looks = "Formats other than number formats, merges and charts, which are compared only between files.";
  const unseen = pairs.flatMap((pair) => (hasAllLines(pair) ? [] : pair.now.name));
  return [
    ...unread,
    ...(pairs.every(hasAllFormats) ? [] : [looks]),
    ...(unseen.length > 0 ? [`Hidden rows and columns on ${someOf(unseen)}, which were not read from Excel.`] : []),
  ];
}

/** What changed between two versions of a workbook, and what that did. Refuses an output or a key that is not one. */
export function compare(
  given: Snapshot,
  now: Snapshot,
  request: CompareRequest = {},
  work: JobOptions = {},
): Comparison {
  const { signal, onProgress } = work;
  const old = request.rewind ? copyAfter(given, fitting(given, request.rewind).transaction.edits).snapshot : given;
  const nothing = { structure: [], changes: [], effects: 0, bridges: [], findings: { added: [], removed: [] } };
  const heading = { old: old.name, new: now.name };
  const [named, keys] = [namedOutputs(now, request.outputs ?? []), keyColumns(now, request.keys ?? [])];
  if (areUnrelated(old, now)) return { ...heading, unrelated: true, ...nothing, notCompared: [] };
  const saved = differencesOf(old, now, keys);
  const same = { ...heading, unrelated: false, ...nothing, notCompared: notCompared(saved.alignment) };
  if (saved.found.length + saved.structure.length + saved.effects.length + named.length === 0) return same;
  // Some programs save no results. Those are calculated only now, or a file with RAND would differ from itself.
  const [before, after] = [copyOf(old).snapshot, copyOf(now).snapshot];
  const isEdited = saved.found.length + saved.structure.length > 0;
  const differences = isEdited && (before !== old || after !== now) ? differencesOf(before, after, keys) : saved;
  const { alignment, found, structure, effects } = differences;
  const manual = [old, now].flatMap(({ name, calculation }) => (calculation.mode === "manual" ? name : []));
  const outdated = `Fresh results. Calculation is manual in ${withAnd(manual)}, so the saved ones may be out of date.`;
  onProgress?.(PROGRESS.bridges);
  const bridges = bridgesOf(alignment, differences, outputsFor(alignment, named, effects), {
    signal,
    onProgress: (fraction) => onProgress?.(PROGRESS.bridges + fraction * (PROGRESS.findings - PROGRESS.bridges)),
  });
  onProgress?.(PROGRESS.findings);
  const { failures, ...findings } = findingsBetween(alignment, work);
  return {
    ...same,
    structure: structure.map(({ change }) => change),
    changes: found.map(({ change }) => change),
    effects: effects.length,
    bridges,
    findings,
    notCompared: [...same.notCompared, ...(manual.length > 0 ? [outdated] : []), ...failures],
  };
}
