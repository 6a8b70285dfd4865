import { makeStyles, tokens } from "@fluentui/react-components";
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Mode } from "../../agent/entries.ts";
import type { Draft } from "../../assistant/assistant.ts";
import { usePane } from "../context.ts";
import { offerFocus } from "../focus.ts";
import { useStore, useStorePart } from "../use-store.ts";
import { CommandMenu } from "./command-menu.tsx";
import { ComposerBar } from "./composer-bar.tsx";
import { isComposing } from "./keys.ts";
import { Queue } from "./queue.tsx";
import { SelectionChip } from "./selection-chip.tsx";
import { useCommandMenu } from "./use-command-menu.ts";
import { useRecall } from "./use-recall.ts";
import { useSelection } from "./use-selection.ts";

const PROMPTS: Readonly<Record<Mode, string>> = {
  work: "Ask, or type / for commands",
  plan: "Describe a change to plan",
};

const useStyles = makeStyles({
  root: {
    position: "relative",
    display: "flex",
    flexDirection: "column",
    gap: tokens.spacingVerticalXS,
    padding: "6px",
    border: `1px solid ${tokens.colorNeutralStroke1}`,
    borderRadius: tokens.borderRadiusXLarge,
    ":has(textarea:focus)": { outline: `2px solid ${tokens.colorCompoundBrandStroke}`, outlineOffset: "-1px" },
  },
  message: {
    boxSizing: "border-box",
    maxHeight: "30vh",
    padding: "2px 4px",
    border: "none",
    outlineStyle: "none",
    resize: "none",
    backgroundColor: "transparent",
    color: "inherit",
    font: "inherit",
    scrollbarWidth: "thin",
    "::placeholder": { color: tokens.colorNeutralForeground4 },
  },
});

export function Composer({ onSent }: { onSent: () => void }) {
  const styles = useStyles();
  const { assistant, show } = usePane();
  const { chat } = assistant;
  const field = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState("");
  const mode = useStore(chat.mode);
  const running = useStore(chat.running);
  const selection = useSelection(assistant.workbook);
  const menu = useCommandMenu(text, setText);
  const recall = useRecall(text, setText);
  const isBlank = text.trim() === "";

  const isNewConversation = useStorePart(chat.entries, (entries) => entries.length === 0);
  useEffect(() => {
    if (isNewConversation) offerFocus(field.current);
  }, [isNewConversation]);

  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "auto";
    if (text) field.current.style.height = `${field.current.scrollHeight}px`;
  }, [text]);

  function send() {
    field.current?.focus();
    if (isBlank) return;
    setText("");
    const view = chat.send({ text: text.trim(), ...(selection.address && { selection: selection.address }) });
    onSent();
    if (view) show(view);
  }

  function takeBack(draft: Draft) {
    setText(isBlank ? draft.text : `${draft.text}\n${text}`);
    field.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (isComposing(event)) return;
    if (recall(event) || menu.takeKey(event)) return event.preventDefault();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    send();
  }

  return (
    <>
      <Queue onTakeBack={takeBack} />
      <div className={styles.root}>
        <CommandMenu menu={menu} />
        {selection.address && (
          <SelectionChip
            address={selection.address}
            onRemove={() => {
              selection.remove();
              field.current?.focus();
            }}
          />
        )}
        <textarea
          ref={field}
          className={styles.message}
          rows={1}
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={menu.active && menu.id}
          aria-activedescendant={menu.active && menu.optionId(menu.active)}
          placeholder={running ? "Add to the next step" : PROMPTS[mode]}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={onKeyDown}
        />
        <ComposerBar canSend={!isBlank} onSend={send} onStopped={() => field.current?.focus()} />
      </div>
    </>
  );
}
