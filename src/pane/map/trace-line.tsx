import { Button, makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { ChevronDown12Regular, ChevronRight12Regular } from "@fluentui/react-icons";
import { UNRESOLVED } from "../../analysis/trace/describe.ts";
import type { Repeat, TraceNode } from "../../analysis/trace/tree.ts";
import { groupBy } from "../../base/lists.ts";
import { dotted } from "../../base/wording.ts";
import { formatArea } from "../../formula/address.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { CellLinks } from "../prose/cell-links.tsx";
import { useSharedStyles } from "../styles.ts";
import { displayedValues } from "./displayed-values.ts";

const INDENT = 10;
/** Beyond this a narrow pane has no room left, so the level is given in words. */
const DEEPEST_INDENT = 9;

const REPEATS: Readonly<Record<Repeat["kind"], string>> = {
  shared: "Shown elsewhere:",
  recurring: "Another period:",
  circular: "Circular with",
};

const useStyles = makeStyles({
  root: {
    display: "grid",
    gridTemplateColumns: "24px minmax(0, 1fr)",
    alignItems: "start",
    // A guide line for each level above this one.
    backgroundImage: `repeating-linear-gradient(to right, transparent 0 ${INDENT - 1}px, ${tokens.colorNeutralStroke2} ${INDENT - 1}px ${INDENT}px)`,
    backgroundRepeat: "no-repeat",
  },
  body: { gridColumn: 2, padding: "4px 0", gap: 0 },
  head: { justifyContent: "space-between", gap: "0 8px" },
  chevron: { fontSize: "12px" },
});

interface Props {
  snapshot: Snapshot;
  node: TraceNode;
  /** Absent for a node without children. */
  open?: boolean;
  onToggle: () => void;
}

export function TraceLine({ snapshot, node, open, onToggle }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { level, label, formula, via, remarks, part, folded, repeats, unresolved } = node;
  const areas = (part ?? node).areas;
  const addresses = areas.map(formatArea);
  const indent = Math.min(level, DEEPEST_INDENT) * INDENT;
  const others = [
    ...(folded ? [{ name: "The same formula in", areas: folded.areas }] : []),
    ...[...groupBy(repeats, ({ kind }) => kind)].map(([kind, group]) => ({
      name: REPEATS[kind],
      areas: group.map(({ area }) => area),
    })),
  ];
  const aside = dotted(
    level > DEEPEST_INDENT && `level ${level}`,
    via && `via ${via}`,
    remarks.trim(),
    ...unresolved.map(({ kind, text }) => `${text}: ${UNRESOLVED[kind]}`),
  );
  const chevron = open ? <ChevronDown12Regular /> : <ChevronRight12Regular />;

  return (
    <li
      className={mergeClasses(shared.small, styles.root)}
      style={{ paddingLeft: indent, backgroundSize: `${indent}px 100%` }}
    >
      {open !== undefined && (
        <Button
          appearance="subtle"
          size="small"
          icon={{ className: styles.chevron, children: chevron }}
          aria-label={`Branches of ${addresses[0]}`}
          aria-expanded={open}
          onClick={onToggle}
        />
      )}
      <div className={mergeClasses(shared.tight, styles.body)}>
        <div className={mergeClasses(shared.row, styles.head)}>
          <span>
            <span className={shared.spoken}>Level {level}: </span>
            <CellLinks addresses={addresses} />
            {label}
          </span>
          <b>{displayedValues(snapshot, areas)}</b>
        </div>
        {formula && <span className={mergeClasses(shared.muted, shared.mono)}>{formula}</span>}
        {aside && <span className={shared.muted}>{aside}</span>}
        {others.map(({ name, areas }) => (
          <span key={name} className={shared.muted}>
            {name} <CellLinks addresses={areas.map(formatArea)} />
          </span>
        ))}
      </div>
    </li>
  );
}
