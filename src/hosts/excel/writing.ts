import { splitWhere } from "../../base/lists.ts";
import { type Area, areasOverlap } from "../../formula/address.ts";
import { changesBetween } from "../../workbook/diff/compare.ts";
import { type Edit, sheetOf, targetOf } from "../../workbook/edit.ts";
import { WorkbookError } from "../../workbook/errors.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import type { ReadOptions } from "../../workbook/workbook.ts";
import type { Cache } from "./cache.ts";
import { type Carrier, carry } from "./carry.ts";
import { inExcel } from "./edits.ts";
import { failedWith, Unanswered } from "./failure.ts";
import type { Link } from "./link.ts";
import { lackIn, staleAfter } from "./transactions.ts";
import { Writer } from "./writer.ts";

/** Edits that go together: a sort or a move with all that it comes to, or consecutive ones that share round trips. */
function runsOf(edits: readonly Edit[]): Edit[][] {
  let isCarried = false;
  return splitWhere(edits, (last, next) => {
    if (last.kind === "carry") isCarried = last.edge === "start";
    const shares = last.kind === next.kind && (next.kind === "set_links" || "writeRun" in inExcel(next));
    return !isCarried && (!shares || next.kind === "carry");
  });
}

/** Writes batches of edits, and tells the cache what each has made stale. */
export class Writing implements Carrier {
  constructor(
    readonly link: Link,
    private readonly cache: Cache,
    private known: Snapshot,
  ) {}

  async read(options: ReadOptions): Promise<Snapshot> {
    this.known = await this.cache.read(options);
    return this.known;
  }

  outdate(sheets: readonly string[]): void {
    for (const { id } of sheets.flatMap((name) => findSheet(this.known, name) ?? []))
      this.cache.outdate({ id, depth: "formats", reaches: "formulas" });
  }

  /**
   * `signal` is heeded only until something has been written, since stopping later would leave a part that could not
   * be put back until the user leaves the cell anyway. A failure says in `reached` how many edits may have landed.
   */
  write = async (edits: readonly Edit[], signal?: AbortSignal, planned?: Transaction): Promise<void> => {
    // The last read before a write may lack what the one before the card had.
    const lack = planned?.before.unread.length ? lackIn(planned) : undefined;
    if (lack) throw Object.assign(new WorkbookError(lack), { reached: 0 });
    const isFresh = planned?.before === this.known && this.cache.isCurrent;
    let done = 0;
    for (const run of runsOf(edits)) {
      const [edit] = run;
      if (!edit) continue;
      const kind = inExcel(edit);
      const first = { isFresh: isFresh && done === 0, signal: done === 0 ? signal : undefined };
      const writer = new Writer(this.link, sheetOf(edit) ?? "", first.signal);
      try {
        if (edit.kind === "carry")
          await carry(
            this,
            edit,
            run.filter((one) => one.kind !== "carry"),
            first.signal,
          );
        else if (edit.kind === "set_links") await this.setLinks(run, first.signal);
        else await this.writeRun(run, writer, first);
      } catch (error) {
        const isWhole = "write" in kind && edit.kind !== "set_links" && !(error instanceof Unanswered);
        const isWhollyRefused = isWhole && (kind.isAllOrNothing || failedWith(error, "AccessDenied"));
        const reached = done + (isWhollyRefused && !writer.hasWritten ? 0 : run.length);
        throw error instanceof Error && error !== signal?.reason ? Object.assign(error, { reached }) : error;
      }
      done += run.length;
    }
  };

  private async writeRun(run: Edit[], writer: Writer, first: { isFresh: boolean; signal: AbortSignal | undefined }) {
    const [edit] = run;
    if (!edit) return;
    const [kind, turn] = [inExcel(edit), { link: this.link, known: this.known, ...first }];
    try {
      await ("write" in kind ? kind.write(writer, edit, turn) : kind.writeRun(run, turn));
    } finally {
      for (const stale of staleAfter(this.known, run)) this.cache.outdate(stale);
    }
  }

  /** A link brings its own text and look in Excel, so the cells are read first and put back afterwards. */
  private async setLinks(run: readonly Edit[], signal: AbortSignal | undefined): Promise<void> {
    const linked = run.flatMap((edit): Area[] =>
      edit.kind === "set_links" ? edit.links.map(({ rect }) => ({ ...rect, sheet: edit.area.sheet })) : [],
    );
    const options = { fresh: linked, formats: linked };
    const before = await this.read({ ...options, signal });
    try {
      for (const edit of run)
        await this.writeRun([edit], new Writer(this.link, sheetOf(edit) ?? "", undefined), {
          isFresh: false,
          signal: undefined,
        });
    } finally {
      const isLinked = (edit: Edit) => linked.some((area) => areasOverlap(area, targetOf(edit) ?? area));
      const changes = changesBetween(await this.read(options), before);
      await this.write(
        changes.filter((edit) => (edit.kind === "format" || edit.kind === "set_cells") && isLinked(edit)),
      );
    }
  }
}
