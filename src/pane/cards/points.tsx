import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import type { Concern } from "../../agent/entries.ts";
import { groupBy } from "../../base/lists.ts";
import { LongList } from "../parts/long-list.tsx";
import { Mark, type MarkKind } from "../parts/mark.tsx";
import { CellLinks } from "../prose/cell-links.tsx";
import { Linked } from "../prose/linked.tsx";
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

const useStyles = makeStyles({ point: { display: "flex", gap: tokens.spacingHorizontalSNudge, lineHeight: "18px" } });

/** A titled list of remarks, or of concerns with their cells. Nothing is drawn for an empty one. */
export function Points({
  title,
  mark,
  points,
}: {
  title: string;
  mark: MarkKind;
  points: readonly (string | Concern)[];
}) {
  const styles = useStyles();
  const shared = useSharedStyles();
  if (points.length === 0) return null;
  return (
    <div className={shared.tight}>
      <h4 className={shared.caption}>{title}</h4>
      <LongList items={merged(points)} first={FIRST_POINTS} className={mergeClasses(shared.tight, shared.small)}>
        {({ cells, issue }) => (
          <li key={issue} className={styles.point}>
            <Mark kind={mark} />
            <span className={shared.grow}>
              <CellLinks addresses={cells} />
              <Linked text={issue} />
            </span>
          </li>
        )}
      </LongList>
    </div>
  );
}
