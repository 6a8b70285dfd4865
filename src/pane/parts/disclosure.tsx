import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { ChevronDown12Regular, ChevronRight12Regular } from "@fluentui/react-icons";
import { type ReactNode, useState } from "react";
import { useSharedStyles } from "../styles.ts";

const useStyles = makeStyles({
  button: {
    alignItems: "flex-start",
    margin: "0 -4px",
    padding: "3px 4px",
    border: "none",
    borderRadius: tokens.borderRadiusMedium,
    backgroundColor: "transparent",
    color: tokens.colorNeutralForeground2,
    fontFamily: "inherit",
    fontSize: tokens.fontSizeBase200,
    lineHeight: "18px",
    textAlign: "start",
    cursor: "pointer",
    ":hover": { backgroundColor: tokens.colorSubtleBackgroundHover },
  },
  chevron: { flexShrink: 0, marginTop: "3px", color: tokens.colorNeutralForeground3 },
  body: { padding: "4px 0" },
  indented: { marginLeft: "7px", paddingLeft: "10px", borderLeft: `1px solid ${tokens.colorNeutralStroke2}` },
});

interface Props {
  /** With a mark, the content hangs from it. */
  mark?: ReactNode;
  summary: ReactNode;
  /** Buttons that share its line. */
  beside?: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}

/** A line that expands. Its content is not drawn until then. */
export function Disclosure({ mark, summary, beside, startsOpen = false, children }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? startsOpen;
  const Chevron = open ? ChevronDown12Regular : ChevronRight12Regular;
  return (
    <div>
      <div className={shared.row}>
        <button
          type="button"
          className={mergeClasses(shared.marked, shared.grow, styles.button, shared.focusable)}
          aria-expanded={open}
          onClick={() => setChosen(!open)}
        >
          {mark}
          <span className={shared.grow}>{summary}</span>
          <Chevron className={styles.chevron} />
        </button>
        {beside}
      </div>
      {open && (
        <div className={mergeClasses(shared.stack, styles.body, Boolean(mark) && styles.indented)}>{children}</div>
      )}
    </div>
  );
}
