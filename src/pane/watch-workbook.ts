import { debounce } from "es-toolkit";
import type { Snapshot } from "../workbook/snapshot.ts";
import type { WorkbookEvent, WorkbookReader } from "../workbook/workbook.ts";

/** A burst of changes costs one read. */
const SETTLE_MS = 500;

interface Watcher {
  /** Whether this change calls for reading again. By default each does. */
  matters?(change: Extract<WorkbookEvent, { kind: "changed" }>): boolean;
  onRead(snapshot: Snapshot): void;
  onFailure?(error: unknown): void;
}

/** Reads the workbook now and after each change that matters. Returns the way to stop. */
export function watchWorkbook(workbook: WorkbookReader, { matters, onRead, onFailure }: Watcher): () => void {
  const wanted = new AbortController();
  const { signal } = wanted;
  const read = () =>
    workbook.read({ signal }).then(
      (snapshot) => signal.aborted || onRead(snapshot),
      (error) => signal.aborted || onFailure?.(error),
    );
  const readSoon = debounce(read, SETTLE_MS, { signal });
  const unsubscribe = workbook.subscribe((event) => {
    if (event.kind === "changed" && (matters?.(event) ?? true)) readSoon();
  });
  read();
  return () => {
    unsubscribe();
    wanted.abort();
  };
}
