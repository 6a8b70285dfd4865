import { Button, makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { ArrowUp16Filled, Attach16Regular, RecordStop20Regular } from "@fluentui/react-icons";
import { usePane } from "../context.ts";
import { FileButton } from "../parts/file-button.tsx";
import { useSharedStyles } from "../styles.ts";
import { useStore } from "../use-store.ts";
import { ModeSwitch } from "./mode-switch.tsx";

const useStyles = makeStyles({
  root: { flexWrap: "nowrap", gap: tokens.spacingHorizontalXS },
  model: { minWidth: 0, padding: "3px 4px", marginRight: "auto", color: tokens.colorNeutralForeground3 },
  fixed: { flexShrink: 0 },
});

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
  const sendName = running ? "Queue for the next step" : "Send";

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
        label="Attach an image or a table"
        icon={<Attach16Regular />}
        accept=".png,.jpg,.jpeg,.gif,.webp,.csv,.tsv,.txt,.xlsx,.xlsm"
        onPick={onAttach}
      />
      {running && (
        <Button className={styles.fixed} size="small" icon={<RecordStop20Regular />} onClick={stop}>
          Stop
        </Button>
      )}
      {(canSend || !running) && (
        <Button
          className={styles.fixed}
          appearance="primary"
          size="small"
          icon={<ArrowUp16Filled />}
          aria-label={sendName}
          title={sendName}
          disabled={!canSend}
          onClick={onSend}
        />
      )}
    </div>
  );
}
