import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import type { Concern } from "../../agent/entries.ts";
import { LongList } from "../parts/long-list.tsx";
import { Mark, type MarkKind } from "../parts/mark.tsx";
import { CellLinks } from "../prose/cell-links.tsx";
import { Linked } from "../prose/linked.tsx";
import { useSharedStyles } from "../styles.ts";

const FIRST_POINTS = 6;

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
      <LongList items={points} first={FIRST_POINTS} className={mergeClasses(shared.tight, shared.small)}>
        {(point, index) => {
          const { cells, issue } = typeof point === "string" ? { cells: [], issue: point } : point;
          return (
            <li key={index} className={styles.point}>
              <Mark kind={mark} />
              <span className={shared.grow}>
                <CellLinks addresses={cells.filter((cell) => !issue.includes(cell))} />
                <Linked text={issue} />
              </span>
            </li>
          );
        }}
      </LongList>
    </div>
  );
}
