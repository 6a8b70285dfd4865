import { sumBy } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { counted, someOf } from "../../base/wording.ts";
import { type Area, formatArea, formatRect } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import type { Unresolved } from "../graph/links.ts";
import { formulaText, labelNote, oneLine, remark } from "../reading/notation.ts";
import type { Repeat, Trace, TraceNode } from "./tree.ts";

const MOST_AREAS = 12;
const DEEPEST_INDENT = 30;

const REPEATS: Readonly<Record<Repeat["kind"], string>> = {
  shared: "shared, shown elsewhere",
  recurring: "another period, shown above",
  circular: "CIRCULAR with",
};

export const UNRESOLVED: Readonly<Record<Unresolved["kind"], string>> = {
  computed: "its target is only known on calculating",
  external: "external link",
  "missing-name": "no such name",
  "missing-sheet": "no such sheet",
  "missing-table": "no such table or column",
  broken: "broken reference",
  unreadable: "unreadable formula",
};

/** Each area names its sheet unless that is the sheet of the one before. */
function areasText(areas: readonly Area[], home?: string): string {
  const texts = areas.map((area, index) =>
    area.sheet === (areas[index - 1]?.sheet ?? home) ? formatRect(area) : oneLine(formatArea(area)),
  );
  return someOf(texts, MOST_AREAS, ",");
}

function nodeLine(node: TraceNode): string {
  const { level, areas, label, formula, values, via, part, folded, repeats, unresolved } = node;
  const home = areas[0]?.sheet;
  const links = [...groupBy(repeats, ({ kind }) => kind)].map(([kind, group]) => {
    const repeated = group.map(({ area }) => area);
    return `${REPEATS[kind]}: ${areasText(repeated, home)}`;
  });
  const foldedCount = sumBy(folded?.areas ?? [], sizeOf);
  const remarks = [
    part && `here ${areasText(part.areas, home)}→${part.values}`,
    via && `via ${oneLine(via)}`,
    folded &&
      `with ${counted(foldedCount, "more cell")} of this formula: ${areasText(folded.areas, home)}→${folded.values}`,
    ...links,
    ...unresolved.map(({ kind, text }) => `unresolved ${oneLine(text)}: ${UNRESOLVED[kind]}`),
    node.goesOn ? "goes deeper" : undefined,
  ];
  const content = formula === undefined ? ` ${values}` : `${formulaText(formula)}→${values}`;
  const indent = " ".repeat(Math.min(level, DEEPEST_INDENT));
  return `${indent}${level}. ${areasText(areas)}${labelNote(label)}${content}${node.remarks}${remarks.map(remark).join("")}`;
}

export function conclusions({ direction, depth, nodes, cycles, untraceable, unread }: Trace): string[] {
  const isBare = nodes.every(
    ({ level, repeats, unresolved, goesOn }) => level + repeats.length + unresolved.length === 0 && !goesOn,
  );
  const nothing =
    direction === "precedents"
      ? "It refers to no other cell."
      : "No other formula refers to it. Charts, pivots, validation and conditional formats are not traced.";
  const cut = nodes.filter(({ goesOn }) => goesOn).length;
  return [
    ...(isBare ? [nothing] : []),
    ...cycles.map((areas) => `Circular reference (a cycle): ${areasText(areas)}`),
    ...(cut > 0
      ? [`Stopped at depth ${depth}, with more beyond ${counted(cut, "line")}. Leave depth out to see all.`]
      : []),
    ...(untraceable.length > 0
      ? [`Unresolved: these use INDIRECT or OFFSET, or are unreadable, and may read it too: ${areasText(untraceable)}`]
      : []),
    ...unread,
  ];
}

/** A line for each node, after what a reader must not miss. The first line is the title. */
export function describeTrace(trace: Trace): string[] {
  const subject = trace.direction === "precedents" ? "Precedents" : "Dependents";
  const key = 'Key: level. cells ("label")=formula of the first→results, or typed values.';
  return [
    `${subject} of ${oneLine(formatArea(trace.area))}. ${key}`,
    ...conclusions(trace),
    ...trace.nodes.map(nodeLine),
  ];
}
