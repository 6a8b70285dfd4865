import { Button, makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { type MouseEvent, memo, type ReactNode } from "react";
import { counted } from "../../base/wording.ts";
import type { Finding, Severity } from "../../checks/finding.ts";
import type { ReviewFinding } from "../../checks/review/prover.ts";
import { usePane, useStore, useStorePart } from "../context.ts";
import { BeforeAfter } from "../parts/before-after.tsx";
import { Mark, type MarkKind } from "../parts/mark.tsx";
import { Linked } from "../prose/cell-link.tsx";
import { CellLinks } from "../prose/cell-links.tsx";
import { useSelect } from "../prose/use-select.ts";
import { useSharedStyles } from "../styles.ts";

export const SEVERITY_MARKS: Readonly<Record<Severity, MarkKind>> = {
  error: "error",
  warning: "warning",
  note: "info",
};

const useStyles = makeStyles({
  root: {
    margin: "0 -12px",
    padding: "8px 12px",
    outlineStyle: "none",
    ":hover, :focus-within": { backgroundColor: tokens.colorNeutralBackground2 },
  },
  body: { gap: tokens.spacingVerticalXS },
});

interface Props {
  finding: Finding | ReviewFinding;
  /** In place of its message. */
  words?: string;
  dismissed: boolean;
  /** The finding is from the last scan, and may not survive this one. */
  scanning?: boolean;
  /** The control that leads to its fix. */
  fixer?: ReactNode;
  children?: ReactNode;
}

export function FindingRow({ finding, words, dismissed, scanning, fixer, children }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { assistant, show, report } = usePane();
  const { findings, setup } = assistant;
  const select = useSelect();
  const hasModel = useStorePart(setup.model, (model) => model !== undefined);
  const { severity, cells, label, message, found, fix, dependents } = finding;

  function selectCells({ target }: MouseEvent) {
    if (cells[0] && target instanceof Element && !target.closest("button, input, label")) select(cells[0]);
  }

  function ask() {
    if (!hasModel) return show("settings");
    findings.ask(finding);
    show("chat");
  }

  function toggleDismissed({ currentTarget }: MouseEvent) {
    const row = currentTarget.closest("li");
    const next = row?.nextElementSibling ?? row?.previousElementSibling ?? row?.closest("[role=tabpanel]");
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
    findings.setDismissed(finding, !dismissed).catch(report);
  }

  const button = { className: shared.compact, size: "small", disabledFocusable: scanning } as const;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the keyboard selects the cells through their links
    <li className={mergeClasses(shared.ruled, shared.marked, styles.root)} tabIndex={-1} onClick={selectCells}>
      <Mark kind={SEVERITY_MARKS[severity]} label={severity} />
      <div className={mergeClasses(shared.stack, shared.grow, styles.body)}>
        {(cells.length > 0 || label) && (
          <h3 className={shared.strong}>
            <CellLinks addresses={cells} />
            {label}
          </h3>
        )}
        <div className={shared.small}>
          <Linked text={words ?? message} />{" "}
          {dependents > 0 && <span className={shared.muted}>Feeds {counted(dependents, "formula")}.</span>}
        </div>
        {fix !== undefined && fix !== found && <BeforeAfter before={found ?? ""} after={fix} />}
        {children}
        <div className={shared.row}>
          {!dismissed && fixer}
          {!dismissed && (
            <Button {...button} title={hasModel ? undefined : "Needs a model: opens Settings"} onClick={ask}>
              Ask the agent
            </Button>
          )}
          <Button {...button} appearance={dismissed ? "secondary" : "subtle"} onClick={toggleDismissed}>
            {dismissed ? "Restore" : "Dismiss"}
          </Button>
        </div>
      </div>
    </li>
  );
}

/** A finding of the scan, whose fix goes straight to a card. */
export const ScanRow = memo(function ScanRow(props: Props & { finding: Finding }) {
  const shared = useSharedStyles();
  const { assistant, show } = usePane();
  const running = useStore(assistant.chat.running);
  const { finding, scanning } = props;

  function fix() {
    assistant.findings.fix(finding);
    show("chat");
  }

  const fixer = (finding.edits ?? []).length > 0 && (
    <Button className={shared.compact} size="small" disabledFocusable={scanning || running} onClick={fix}>
      Fix
    </Button>
  );
  return <FindingRow {...props} fixer={fixer} />;
});
