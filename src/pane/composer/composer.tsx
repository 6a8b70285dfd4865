import { makeStyles, tokens } from "@fluentui/react-components";
import { type ClipboardEvent, type KeyboardEvent, useEffect, useLayoutEffect, useRef } from "react";
import type { Mode } from "../../agent/entries.ts";
import type { Draft } from "../../assistant/assistant.ts";
import { parseCommand } from "../../assistant/chat/command-list.ts";
import { usePane, useStore, useStorePart } from "../context.ts";
import { offerFocus } from "../focus.ts";
import { CommandMenu, useCommandMenu } from "./command-menu.tsx";
import { ComposerBar } from "./composer-bar.tsx";
import { Enclosures, useSelection } from "./enclosures.tsx";
import { isComposing } from "./keys.ts";
import { Queue } from "./queue.tsx";
import { type Attachments, pastedFiles } from "./use-attachments.ts";
import { useRecall } from "./use-recall.ts";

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

export function Composer({ attachments, onSent }: { attachments: Attachments; onSent: () => void }) {
  const styles = useStyles();
  const { assistant, show } = usePane();
  const { chat } = assistant;
  const field = useRef<HTMLTextAreaElement>(null);
  const text = useStorePart(chat.draft, (draft) => draft.text);
  const setText = (typed: string) => chat.editDraft({ text: typed });
  const mode = useStore(chat.mode);
  const running = useStore(chat.running);
  const selection = useSelection();
  const menu = useCommandMenu(text, setText);
  const recall = useRecall(text, setText);
  const isBlank = text.trim() === "";
  const canSend = (!isBlank || attachments.list.length > 0) && !attachments.isReading;
  const focus = () => field.current?.focus();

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
    focus();
    if (!canSend) return;
    // A command takes no files, so they wait for the next message.
    const files = parseCommand(text) ? [] : attachments.list;
    const view = chat.send({
      text: text.trim(),
      selection: selection.address,
      ...(files.length > 0 && { attachments: files }),
    });
    setText("");
    if (files.length > 0) attachments.clear();
    onSent();
    if (view) show(view);
  }

  function takeBack(draft: Draft) {
    setText(isBlank ? draft.text : `${draft.text}\n${text}`);
    for (const attachment of draft.attachments ?? []) attachments.keep(attachment);
    focus();
  }

  function onPaste(event: ClipboardEvent) {
    const files = pastedFiles(event.clipboardData);
    if (files.length === 0) return;
    event.preventDefault();
    attachments.add(files);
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
        <Enclosures selection={selection} attachments={attachments} onRemoved={focus} />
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
          onPaste={onPaste}
        />
        <ComposerBar canSend={canSend} onSend={send} onAttach={attachments.add} onStopped={focus} />
      </div>
    </>
  );
}
