import { mergeClasses } from "@fluentui/react-components";
import type { Concern } from "../../agent/entries.ts";
import { groupBy } from "../../base/lists.ts";
import { LongList } from "../parts/long-list.tsx";
import { MarkedItem, type MarkKind } from "../parts/mark.tsx";
import { Linked } from "../prose/cell-link.tsx";
import { CellLinks } from "../prose/cell-links.tsx";
import { useSharedStyles } from "../styles.ts";

const FIRST_POINTS = 6;

/** Concerns that read the same become one, with all their cells. */
function merged(points: readonly (string | Concern)[]) {
  const byIssue = groupBy(points, (point) => (typeof point === "string" ? point : point.issue));
  return [...byIssue].map(([issue, same]) => ({
    issue,
    cells: same.flatMap((point) => (typeof point === "string" ? [] : point.cells)),
  }));
}

interface Props {
  title?: string;
  mark: MarkKind;
  points: readonly (string | Concern)[];
}

/** A titled list of remarks, or of concerns with their cells. Nothing is drawn for an empty one. */
export function Points({ title, mark, points }: Props) {
  const shared = useSharedStyles();
  if (points.length === 0) return null;
  return (
    <div className={shared.tight}>
      {title && <h4 className={shared.caption}>{title}</h4>}
      <LongList items={merged(points)} first={FIRST_POINTS} className={mergeClasses(shared.tight, shared.small)}>
        {({ cells, issue }) => (
          <MarkedItem key={issue} kind={mark}>
            <CellLinks addresses={cells} />
            <Linked text={issue} />
          </MarkedItem>
        )}
      </LongList>
    </div>
  );
}
