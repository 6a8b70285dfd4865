import { Button, makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { ArrowUp16Filled, Attach16Regular, RecordStop20Regular } from "@fluentui/react-icons";
import { useId } from "react";
import type { Mode } from "../../agent/entries.ts";
import { useAssistant, usePane, useStore } from "../context.ts";
import { FileButton } from "../parts/file-button.tsx";
import { IconButton } from "../parts/icon-button.tsx";
import { useSharedStyles } from "../styles.ts";

const MODES: readonly { mode: Mode; name: string; meaning: string }[] = [
  { mode: "work", name: "Work", meaning: "Proposes changes for you to approve" },
  { mode: "plan", name: "Plan", meaning: "Only reads, and ends with a plan" },
];

const useStyles = makeStyles({
  root: { flexWrap: "nowrap", gap: tokens.spacingHorizontalXS },
  model: { minWidth: 0, padding: "3px 4px", marginRight: "auto", color: tokens.colorNeutralForeground3 },
  fixed: { flexShrink: 0 },
  modes: {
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

function ModeSwitch() {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { chat } = useAssistant();
  const current = useStore(chat.mode);
  const group = useId();
  return (
    <div className={styles.modes} role="radiogroup" aria-label="Mode">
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

interface Props {
  canSend: boolean;
  onSend: () => void;
  onAttach: (files: File[]) => void;
  onStopped: () => void;
}

export function ComposerBar({ canSend, onSend, onAttach, onStopped }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { assistant, show } = usePane();
  const running = useStore(assistant.chat.running);
  const model = useStore(assistant.setup.model)?.model;

  function stop() {
    assistant.chat.stop();
    onStopped();
  }

  return (
    <div className={mergeClasses(shared.row, styles.root)}>
      <ModeSwitch />
      <Button
        className={styles.model}
        appearance="transparent"
        size="small"
        title="Change the model"
        onClick={() => show("settings")}
      >
        <span className={shared.oneLine}>{model ?? "Set up a model"}</span>
      </Button>
      <FileButton
        label="Attach an image, a table or a PDF"
        icon={<Attach16Regular />}
        accept=".png,.jpg,.jpeg,.gif,.webp,.pdf,.csv,.tsv,.txt,.xlsx,.xlsm"
        onPick={onAttach}
      />
      {running && (
        <Button className={styles.fixed} size="small" icon={<RecordStop20Regular />} onClick={stop}>
          Stop
        </Button>
      )}
      {(canSend || !running) && (
        <IconButton
          label={running ? "Queue for the next step" : "Send"}
          className={styles.fixed}
          appearance="primary"
          icon={<ArrowUp16Filled />}
          disabled={!canSend}
          onClick={onSend}
        />
      )}
    </div>
  );
}
