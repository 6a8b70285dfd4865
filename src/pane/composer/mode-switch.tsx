import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { useId } from "react";
import type { Mode } from "../../agent/entries.ts";
import { useAssistant } from "../context.ts";
import { useSharedStyles } from "../styles.ts";
import { useStore } from "../use-store.ts";

const MODES: readonly { mode: Mode; name: string; meaning: string }[] = [
  { mode: "work", name: "Work", meaning: "Proposes changes for you to approve" },
  { mode: "plan", name: "Plan", meaning: "Only reads, and ends with a plan" },
];

const useStyles = makeStyles({
  root: {
    display: "flex",
    flexShrink: 0,
    borderRadius: tokens.borderRadiusMedium,
    backgroundColor: tokens.colorNeutralBackground3,
  },
  option: {
    position: "relative",
    padding: "4px 8px",
    borderRadius: tokens.borderRadiusMedium,
    color: tokens.colorNeutralForeground3,
    ":has(:focus-visible)": { outline: `2px solid ${tokens.colorStrokeFocus2}` },
  },
  chosen: {
    backgroundColor: tokens.colorBrandBackground2,
    color: tokens.colorBrandForeground2,
    fontWeight: tokens.fontWeightSemibold,
    outline: `1px solid ${tokens.colorBrandStroke2}`,
    outlineOffset: "-1px",
  },
  input: { position: "absolute", inset: 0, width: "100%", height: "100%", margin: 0, opacity: 0, cursor: "pointer" },
});

export function ModeSwitch() {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { chat } = useAssistant();
  const current = useStore(chat.mode);
  const group = useId();
  return (
    <div className={styles.root} role="radiogroup" aria-label="Mode">
      {MODES.map(({ mode, name, meaning }) => (
        <label key={mode} className={mergeClasses(shared.small, styles.option, mode === current && styles.chosen)}>
          <input
            className={styles.input}
            type="radio"
            name={group}
            title={meaning}
            checked={mode === current}
            onChange={() => chat.setMode(mode)}
          />
          {name}
        </label>
      ))}
    </div>
  );
}
