import { type Area, type CellAddress, cornerOf } from "../../formula/address.ts";
import { contains, widthOf } from "../../formula/rect.ts";
import type { BlockSlice } from "./blocks.ts";
import { Visited } from "./visited.ts";

/** A formula cell, as a slice of one cell. */
export interface Node extends BlockSlice {
  readonly rect: Area;
}

export type Neighbours = (node: Node) => BlockSlice[];

/**
 * The groups of cells that depend on one another, among those that `starts` lead to. Kosaraju's method needs only
 * "the next neighbour not yet visited", which a whole range can answer without listing its cells. It works
 * in either direction, so the two kinds of neighbour may be swapped.
 */
export function findCycles(
  starts: readonly BlockSlice[],
  precedents: Neighbours,
  dependents: Neighbours,
): CellAddress[][] {
  // A neighbour that has been visited and is not yet finished is on the path, so there is a loop. Most workbooks have none.
  const done = new Visited();
  let hasLoop = false;
  const finished = depthFirst([...starts], precedents, new Visited(), {
    onExhausted: (slice) => {
      hasLoop ||= done.take(slice, 0) !== undefined;
    },
    onFinished: (node) => done.take(node, 1),
  });
  if (!hasLoop) return [];
  const reached = new Map(finished.map(({ block }) => [block, new Set<number>()]));
  for (const node of finished) reached.get(node.block)?.add(keyOf(node));
  const isReached = (node: Node) => reached.get(node.block)?.has(keyOf(node)) === true;

  const visited = new Visited();
  const onward: Neighbours = (node) =>
    isReached(node) ? dependents(node).filter(({ block }) => reached.has(block)) : [];
  const cycles: CellAddress[][] = [];
  for (const node of finished.reverse()) {
    const group = depthFirst([node], onward, visited).filter(isReached);
    if (group.length > 1 || (group.length === 1 && readsItself(node, precedents))) {
      cycles.push(group.map(({ rect }) => cornerOf(rect)));
    }
  }
  return cycles;
}

const keyOf = ({ block, rect }: Node): number => (rect.top - block.top) * widthOf(block) + rect.left - block.left;

const readsItself = (node: Node, precedents: Neighbours): boolean =>
  precedents(node).some(({ block, rect }) => block === node.block && contains(rect, node.rect.top, node.rect.left));

interface Watcher {
  /** All of the slice has been visited. */
  onExhausted(slice: BlockSlice): void;
  onFinished(node: Node): void;
}

/** The unvisited cells that `starts` lead to, each after all that it leads to. */
function depthFirst(starts: BlockSlice[], neighbours: Neighbours, visited: Visited, watcher?: Watcher): Node[] {
  const finished: Node[] = [];
  const path: { node?: Node; ahead: BlockSlice[] }[] = [{ ahead: starts }];
  for (let step = path.at(-1); step; step = path.at(-1)) {
    const slice = step.ahead.at(-1);
    const rect = slice && visited.take(slice, 1);
    if (rect) {
      const node = { block: slice.block, rect };
      path.push({ node, ahead: neighbours(node) });
    } else if (slice) {
      step.ahead.pop();
      watcher?.onExhausted(slice);
    } else {
      path.pop();
      if (!step.node) continue;
      finished.push(step.node);
      watcher?.onFinished(step.node);
    }
  }
  return finished;
}
