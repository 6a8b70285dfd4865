import { useCallback, useEffect, useState, useSyncExternalStore } from "react";
import { messageOf } from "../base/wording.ts";
import { requireFileSize } from "../files/xlsx/limits.ts";
import type { LocalWorkbook } from "../hosts/local/local-workbook.ts";
import { download } from "../pane/download.ts";
import { WorkbookError } from "../workbook/errors.ts";

type Source = File | "sample" | "blank";

const NAMES = { sample: "The sample", blank: "A blank workbook" };

interface Opened {
  /** Differs for each opening, even of the same file. */
  readonly key: number;
  readonly name: string;
  readonly workbook: LocalWorkbook;
}

interface Message {
  readonly intent: "info" | "error";
  readonly text: string;
}

export type OpenFile = ReturnType<typeof useOpenFile>;

let openings = 0;

async function fetchSample(): Promise<File> {
  const response = await fetch(new URL("../sample.xlsx", location.href));
  return new File([await response.blob()], "Larkspur Coffee.xlsx");
}

async function load(source: Source): Promise<Opened> {
  const key = ++openings;
  if (source instanceof File) requireFileSize(source.name, source.size);
  const [{ BLANK_NAME, blankWorkbook, openLocalWorkbook }, file] = await Promise.all([
    import("../hosts/local/local-workbook.ts"),
    source === "sample" ? fetchSample() : source,
  ]);
  if (file === "blank") return { key, name: BLANK_NAME, workbook: await blankWorkbook() };
  return {
    key,
    name: file.name,
    workbook: await openLocalWorkbook(new Uint8Array(await file.arrayBuffer()), file.name),
  };
}

function useUnsaved(workbook: LocalWorkbook | undefined): boolean {
  const subscribe = useCallback((listener: () => void) => workbook?.subscribe(listener) ?? (() => {}), [workbook]);
  const isUnsaved = useSyncExternalStore(subscribe, () => workbook?.hasUnsavedChanges ?? false);
  // Leaving the page is the one case in which only the browser's own dialog can ask.
  useEffect(() => {
    const ask = (event: Event) => workbook?.hasUnsavedChanges && event.preventDefault();
    window.addEventListener("beforeunload", ask);
    return () => window.removeEventListener("beforeunload", ask);
  }, [workbook]);
  return isUnsaved;
}

/** The workbench's one workbook. Another replaces it only once it has opened, and with no unsaved change lost unasked. */
export function useOpenFile() {
  const [current, setCurrent] = useState<Opened>();
  // A file that has been read, and waits for the user to say what becomes of the unsaved changes.
  const [waiting, setWaiting] = useState<Opened>();
  const [activity, setActivity] = useState<string>();
  const [message, setMessage] = useState<Message>();

  async function attempt(doing: string, failure: string, action: () => Promise<void>): Promise<boolean> {
    setActivity(doing);
    setMessage(undefined);
    try {
      await action();
      return true;
    } catch (error) {
      setMessage({
        intent: "error",
        text: error instanceof WorkbookError ? error.message : `${failure}: ${messageOf(error)}`,
      });
      return false;
    } finally {
      setActivity(undefined);
    }
  }

  function show(opened: Opened) {
    const { notes } = opened.workbook;
    setCurrent(opened);
    setMessage(notes.length > 0 ? { intent: "info", text: notes.join(" ") } : undefined);
  }

  function open(source: Source) {
    if (activity || waiting) return;
    void attempt("Opening", `${source instanceof File ? source.name : NAMES[source]} could not be opened`, async () => {
      const opened = await load(source);
      if (current?.workbook.hasUnsavedChanges) setWaiting(opened);
      else show(opened);
    });
  }

  /** Resolves with whether the file was handed to the browser. */
  async function save() {
    if (!current || activity) return false;
    const { workbook, name } = current;
    return attempt("Saving", `${name} could not be saved`, async () => {
      download(workbook.saveName, new Blob([new Uint8Array(await workbook.save())]));
    });
  }

  async function settle(choice: "save" | "discard" | "cancel") {
    setWaiting(undefined);
    if (waiting && (choice === "discard" || (choice === "save" && (await save())))) show(waiting);
  }

  useEffect(() => open("sample"), []);

  const isUnsaved = useUnsaved(current?.workbook);
  return { current, waiting, isUnsaved, activity, message, open, save, settle, dismiss: () => setMessage(undefined) };
}
