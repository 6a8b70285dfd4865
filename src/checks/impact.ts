import { type KeyOutput, keyOutputsIn, shownIn } from "../analysis/structure/key-outputs.ts";
import type { JobOptions } from "../base/job.ts";
import { counted } from "../base/wording.ts";
import { Budget, type Copy } from "../calc/what-if/copy.ts";
import { formatCell } from "../formula/address.ts";
import { valueAt } from "../workbook/cells.ts";
import { type Edit, targetOf } from "../workbook/edit.ts";
import { closeValue, type Value } from "../workbook/snapshot.ts";
import { type Finding, worstFirst } from "./finding.ts";

const EVALUATIONS = 300_000;
const KEY_OUTPUTS = 10;
const OUTPUTS_QUOTED = 2;

interface Impact {
  /** The largest move of a key output, as a share of its size. */
  readonly size: number;
  readonly text: string;
}

function distance(before: Value, after: Value): number {
  if (closeValue(before, after, 1e-7)) return 0;
  if (typeof before !== "number" || typeof after !== "number") return 1;
  return Math.abs(after - before) / Math.max(Math.abs(before), Math.abs(after));
}

function impactOf(copy: Copy, outputs: readonly KeyOutput[], edits: readonly Edit[]): Impact {
  const { snapshot } = copy;
  const scenario = copy.edited(edits);
  const moves = outputs.flatMap(({ cell, label }) => {
    const [before, after] = [valueAt(snapshot, cell), scenario.value(cell)];
    const size = after === undefined ? 0 : distance(before, after);
    if (after === undefined || size === 0) return [];
    const text = `${label} (${formatCell(cell)}) from ${shownIn(snapshot, cell, before)} to ${shownIn(snapshot, cell, after)}`;
    return [{ size, text }];
  });
  const largest = moves.sort((a, b) => b.size - a.size).slice(0, OUTPUTS_QUOTED);
  if (largest[0])
    return { size: largest[0].size, text: `The fix moves ${largest.map(({ text }) => text).join(", and ")}.` };
  const isKnown = outputs.every(({ cell }) => scenario.value(cell) !== undefined);
  const text = isKnown ? "The fix moves no key output at today's inputs." : "The fix's effect cannot be predicted.";
  return { size: 0, text };
}

/** Ranks each severity's findings by how far their fixes move the key outputs, and adds that to their messages. */
export function rankByImpact(
  copy: Copy,
  findings: readonly Finding[],
  { signal, onProgress }: JobOptions,
): { findings: Finding[]; gaps: string[] } {
  const { snapshot, graph } = copy;
  const formulas = graph.blocks().map((block) => block.fills ?? block);
  const outputs = findings.some(({ edits }) => edits?.length)
    ? keyOutputsIn(snapshot, graph, formulas, KEY_OUTPUTS)
    : [];
  const budget = new Budget(EVALUATIONS);
  let unranked = 0;
  const weighed = findings.map((finding) => {
    const { edits = [], message } = finding;
    if (edits.length === 0 || outputs.length === 0) return { finding, size: 0 };
    signal?.throwIfAborted();
    onProgress?.(budget.used / budget.limit);
    if (unranked > 0 || !budget.spend(copy.costOf(edits.flatMap((edit) => targetOf(edit) ?? [])))) {
      unranked++;
      return { finding, size: 0 };
    }
    const { size, text } = impactOf(copy, outputs, edits);
    return { finding: { ...finding, message: `${message} ${text}` }, size };
  });
  weighed.sort((a, b) => worstFirst(a.finding, b.finding) || b.size - a.size);
  const gap = `The effect of the fix was not calculated for ${counted(unranked, "finding")}, past the budget of ${EVALUATIONS.toLocaleString("en-US")} cell evaluations.`;
  return { findings: weighed.map(({ finding }) => finding), gaps: unranked > 0 ? [gap] : [] };
}
