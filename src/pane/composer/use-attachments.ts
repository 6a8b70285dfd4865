import { type DragEvent, useState } from "react";
import {
  type Attachment,
  MOST_ATTACHMENTS,
  nameClash,
  requireAttachable,
  type TableAttachment,
} from "../../agent/attachment.ts";
import type { Assistant } from "../../assistant/assistant.ts";
import { messageOf } from "../../base/wording.ts";
import type { CsvDialect } from "../../files/csv/dialect.ts";
import { useStorePart } from "../context.ts";

const NONE: readonly Attachment[] = [];

export type Attachments = ReturnType<typeof useAttachments>;

/** The files for the next message, which are part of the draft. One that is refused does not keep the others out. */
export function useAttachments(assistant: Assistant) {
  const { chat } = assistant;
  const list = useStorePart(chat.draft, ({ attachments }) => attachments ?? NONE);
  const [problems, setProblems] = useState<readonly string[]>([]);
  const [reading, setReading] = useState(0);
  const dismissProblems = () => setProblems([]);
  const refuse = (problem: string) => setProblems((now) => [...now, problem]);

  function keep(attachment: Attachment) {
    const { attachments = NONE } = chat.draft.get();
    const problem =
      attachments.length < MOST_ATTACHMENTS
        ? nameClash(attachment, attachments)
        : `${attachment.name} was left out: a message takes at most ${MOST_ATTACHMENTS} attachments.`;
    if (problem) refuse(problem);
    else chat.editDraft({ attachments: [...attachments, attachment] });
  }

  async function read(file: File): Promise<Attachment> {
    requireAttachable(file.name, file.size);
    const content = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} could not be read. If it is a folder, attach the files in it.`);
    });
    return assistant.attach({ name: file.name, bytes: new Uint8Array(content) });
  }

  async function add(files: readonly File[]) {
    dismissProblems();
    setReading((count) => count + 1);
    for (const file of files) await read(file).then(keep, (error) => refuse(messageOf(error)));
    setReading((count) => count - 1);
  }

  async function reread({ name, bytes }: TableAttachment, dialect: CsvDialect) {
    const replace = (now: Attachment) => {
      const { attachments } = chat.draft.get();
      chat.editDraft({ attachments: attachments?.map((old) => ("bytes" in old && old.bytes === bytes ? now : old)) });
    };
    dismissProblems();
    setReading((count) => count + 1);
    await assistant.attach({ name, bytes, dialect }).then(replace, (error) => refuse(messageOf(error)));
    setReading((count) => count - 1);
  }

  return {
    list,
    problems,
    isReading: reading > 0,
    add,
    keep,
    reread,
    dismissProblems,
    remove: (attachment: Attachment) => chat.editDraft({ attachments: list.filter((other) => other !== attachment) }),
    clear() {
      chat.editDraft({ attachments: undefined });
      dismissProblems();
    },
  };
}

/** Cells copied in Excel come as text, as HTML and as a picture. The text is what was meant. */
export function pastedFiles(clipboard: DataTransfer): File[] {
  const isRichText = clipboard.types.includes("text/plain") && clipboard.types.includes("text/html");
  return isRichText ? [] : [...clipboard.files];
}

/** Takes the files that are dropped on an element. Left to itself, the web view would open them in place of the pane. */
export function useFileDrop(onFiles: (files: File[]) => void) {
  const [isOver, setOver] = useState(false);
  const handlers = {
    onDragOver(event: DragEvent) {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      setOver(false);
      if (event.dataTransfer.files.length === 0) return;
      event.preventDefault();
      onFiles([...event.dataTransfer.files]);
    },
  };
  return { isOver, handlers };
}
