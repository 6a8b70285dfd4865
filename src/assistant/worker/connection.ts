import { type Remote, wrap } from "comlink";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { ExaminerService } from "./service.ts";
import { piecesOf } from "./transfer.ts";

/** Enough for verification, which needs the workbook before and after, between cards that need the present one. */
const SNAPSHOTS_KEPT = 3;

export const FAILED_TO_START =
  "Crossfoot's background calculation could not start, or has crashed. Check the connection to the add-in's site, then reload the pane.";

/** One worker, with what it has been sent. */
export class Connection {
  readonly service: Remote<ExaminerService>;
  /** Rejects once the worker has failed. */
  readonly failure: Promise<never>;
  onProgress: ((fraction: number) => void) | undefined;
  /** Least recently used first. */
  private sent: { readonly snapshot: Snapshot; readonly id: number }[] = [];
  private count = 0;
  private closed = false;

  constructor(private readonly worker: Worker) {
    this.service = wrap(worker);
    this.failure = new Promise((_, reject) => {
      const fail = () => reject(new Error(FAILED_TO_START));
      worker.addEventListener("error", fail);
      worker.addEventListener("messageerror", fail);
    });
    this.failure.catch(() => this.close());
    worker.addEventListener("message", ({ data }) => {
      if (typeof data?.progress === "number") this.onProgress?.(data.progress);
    });
  }

  /** Each piece waits for the last, so the page is never busy for long. Returns the snapshot's number in the worker. */
  async send(snapshot: Snapshot): Promise<number> {
    const known = this.sent.find((other) => other.snapshot === snapshot);
    const base = this.sent.at(-1);
    const entry = known ?? { snapshot, id: ++this.count };
    this.sent = [...this.sent.filter((other) => other !== known), entry].slice(-SNAPSHOTS_KEPT);
    if (known) return known.id;
    for (const piece of piecesOf(base?.snapshot, snapshot)) await this.service.receive(piece);
    await this.service.assemble(
      entry.id,
      base?.id,
      this.sent.map(({ id }) => id),
    );
    return entry.id;
  }

  get isOpen(): boolean {
    return !this.closed;
  }

  close(): void {
    this.closed = true;
    this.worker.terminate();
  }
}
