import { type DragEvent, useState } from "react";
import { type Attachment, MOST_ATTACHMENTS } from "../../agent/attachment.ts";
import type { Assistant } from "../../assistant/assistant.ts";
import { messageOf } from "../../base/wording.ts";

interface State {
  readonly list: readonly Attachment[];
  readonly problems: readonly string[];
}

const NONE: State = { list: [], problems: [] };

function withAttachment(state: State, attachment: Attachment): State {
  if (state.list.length < MOST_ATTACHMENTS) return { ...state, list: [...state.list, attachment] };
  const problem = `${attachment.name} was left out: a message takes at most ${MOST_ATTACHMENTS} attachments.`;
  return { ...state, problems: [...state.problems, problem] };
}

export type Attachments = ReturnType<typeof useAttachments>;

/** The files for the next message. One that is refused does not keep the others out. */
export function useAttachments(assistant: Assistant) {
  const [state, setState] = useState(NONE);
  const [reading, setReading] = useState(0);
  const dismissProblems = () => setState((now) => ({ ...now, problems: [] }));
  const keep = (attachment: Attachment) => setState((now) => withAttachment(now, attachment));
  const refuse = (problem: string) => setState((now) => ({ ...now, problems: [...now.problems, problem] }));

  async function read(file: File): Promise<Attachment> {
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

  return {
    ...state,
    isReading: reading > 0,
    add,
    keep,
    dismissProblems,
    remove: (attachment: Attachment) =>
      setState((now) => ({ ...now, list: now.list.filter((other) => other !== attachment) })),
    clear: () => setState(NONE),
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
