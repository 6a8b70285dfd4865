import { useMemo, useState } from "react";
import { conclusions } from "../../analysis/trace/describe.ts";
import { trace } from "../../analysis/trace/trace.ts";
import type { Direction, TraceNode } from "../../analysis/trace/tree.ts";
import { capitalized } from "../../base/wording.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { Callout } from "../parts/callout.tsx";
import { LongList } from "../parts/long-list.tsx";
import { Linked } from "../prose/cell-link.tsx";
import { CellLinks } from "../prose/cell-links.tsx";
import { useSharedStyles } from "../styles.ts";
import { TraceLine } from "./trace-line.tsx";

/** Levels below this start folded. */
const OPEN_LEVELS = 2;

/** The nodes whose ancestors are all open. `open` is absent for a node without children. */
function visibleLines(nodes: readonly TraceNode[], toggled: ReadonlySet<number>) {
  const lines: { index: number; node: TraceNode; open?: boolean }[] = [];
  let foldedAt = Infinity;
  for (const [index, node] of nodes.entries()) {
    if (node.level > foldedAt) continue;
    const hasChildren = (nodes[index + 1]?.level ?? 0) > node.level;
    const open = node.level < OPEN_LEVELS !== toggled.has(index);
    foldedAt = open ? Infinity : node.level;
    lines.push({ index, node, open: hasChildren ? open : undefined });
  }
  return lines;
}

export function TraceTree({ snapshot, area, direction }: { snapshot: Snapshot; area: Area; direction: Direction }) {
  const shared = useSharedStyles();
  const traced = useMemo(() => trace(snapshot, area, direction), [snapshot, area, direction]);
  const [toggled, setToggled] = useState<ReadonlySet<number>>(new Set());
  const title = `${capitalized(direction)} of ${formatArea(area)}`;

  function toggle(index: number) {
    const next = new Set(toggled);
    if (!next.delete(index)) next.add(index);
    setToggled(next);
  }

  return (
    <section className={shared.stack} aria-label={title}>
      <h3 className={shared.strong}>{title}</h3>
      {traced.cycles
        .map((cycle) => cycle.map(formatArea))
        .map((addresses) => (
          <Callout key={addresses[0]} tone="warning">
            Circular reference through <CellLinks addresses={addresses} />
          </Callout>
        ))}
      {conclusions({ ...traced, cycles: [] }).map((text) => (
        <Callout key={text} tone="info">
          <Linked text={text} />
        </Callout>
      ))}
      <LongList items={visibleLines(traced.nodes, toggled)} first={100}>
        {({ index, node, open }) => (
          <TraceLine key={index} snapshot={snapshot} node={node} open={open} onToggle={() => toggle(index)} />
        )}
      </LongList>
    </section>
  );
}
