import { Button } from "@fluentui/react-components";
import { useState } from "react";
import { Problem } from "../parts/problem.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";
import { TextEditor } from "./text-editor.tsx";

interface Props {
  text: string;
  onSave: (text: string) => Promise<void>;
  onClose: () => void;
}

export function AgentEditor({ text, onSave, onClose }: Props) {
  const shared = useSharedStyles();
  const [edited, setEdited] = useState(text);
  const { run, busy, problem } = useAction();
  return (
    <div className={shared.stack}>
      <TextEditor label="Agent file" value={edited} onChange={setEdited} />
      <Problem text={problem} />
      <div className={shared.row}>
        <Button
          size="small"
          appearance="primary"
          disabledFocusable={busy}
          onClick={() => run(() => onSave(edited).then(onClose))}
        >
          Save agent
        </Button>
        <Button size="small" onClick={onClose}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
