import { Button } from "@fluentui/react-components";
import { useState } from "react";
import { unsavedMemoryDraft } from "../../assistant/chat/request.ts";
import { mergeMemory } from "../../workbook/parts/merge-memory.ts";
import { useAssistant, useStore, useStorePart } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Problem } from "../parts/problem.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";
import { TextEditor } from "./text-editor.tsx";

export function MemorySection() {
  const shared = useSharedStyles();
  const { notes, chat } = useAssistant();
  const memory = useStore(notes.memory);
  const draft = useStorePart(chat.entries, unsavedMemoryDraft);
  const [edit, setEdit] = useState<{ from: string; text: string }>();
  const { run, busy, problem } = useAction();
  const text = edit?.text ?? memory;
  const isEdited = text !== memory;

  async function save() {
    await notes.saveMemory(text);
    setEdit(undefined);
  }

  return (
    <>
      <p className={shared.muted}>
        Conventions and key names for the agent. It is stored in the file, so whoever has the file can read it. Send
        /init for a draft.
      </p>
      <TextEditor
        label="Workbook memory"
        value={text}
        onChange={(changed) => setEdit({ from: edit?.from ?? memory, text: changed })}
      />
      {isEdited && edit?.from !== memory && (
        <Callout tone="warning">The memory has changed since you began. Saving replaces it with your text.</Callout>
      )}
      <div className={shared.row}>
        <Button size="small" appearance="primary" disabledFocusable={busy || !isEdited} onClick={() => run(save)}>
          Save memory
        </Button>
        <Button size="small" disabledFocusable={!isEdited} onClick={() => setEdit(undefined)}>
          Discard edits
        </Button>
        {draft && !isEdited && (
          <Button size="small" onClick={() => setEdit({ from: memory, text: mergeMemory(memory, draft) })}>
            Edit the draft from /init
          </Button>
        )}
      </div>
      <Problem text={problem} />
    </>
  );
}
