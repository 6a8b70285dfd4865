import { debounce, isEqual, noop } from "es-toolkit";
import { z } from "zod";
import { newId } from "../../agent/transcript.ts";
import { digest } from "../../base/hash.ts";
import { IDENTITY_PART } from "../../workbook/parts/names.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Glance, Workbook, WorkbookReader } from "../../workbook/workbook.ts";
import { coalesce } from "./coalesce.ts";
import { descendsFrom, likenessOf } from "./likeness.ts";
import type { Records } from "./records.ts";

const KEY = "workbooks";
/** Of one workbook. The first is as it was opened, and any of them may be the one that was saved. */
const VERSIONS_KEPT = 6;
/** Workbooks that were only opened are noted too, so that two panes on one agree before either has stored anything. */
const UNUSED_KEPT = 20;
const SETTLE_MS = 1_000;

const knownSchema = z.object({
  id: z.string(),
  /** A digest of where it was last seen. */
  place: z.string(),
  /** As it has been at that place, oldest first. */
  versions: z.array(z.object({ content: z.string().optional(), marks: z.array(z.string()).readonly() })),
  /** Something has been stored for it. */
  used: z.boolean(),
});
type Known = z.infer<typeof knownSchema>;

/** A browser gives only a file's name, which unrelated files share far more often than a path. */
export const isBareName = (location: string | undefined): boolean => location !== undefined && !/[\\/]/.test(location);

/** The file may be a stranger's, and the identity becomes part of keys. */
const carriedBy = ({ parts }: Pick<Snapshot, "parts">): string | undefined =>
  z.uuid().safeParse(parts[IDENTITY_PART]).data;

/** For a file that carries no identity. `all` are newest first. */
function recognise(all: readonly Known[], snapshot: Snapshot, place: string, hasPath: boolean): Known | undefined {
  const { content } = likenessOf(snapshot);
  const here = all.filter((known) => known.place === place);
  const isEarlier = descendsFrom(snapshot);
  return (
    here.find(({ versions }) => versions.some((version) => version.content === content)) ??
    here.find(({ versions }) => hasPath && versions.some(isEarlier)) ??
    // Renamed or moved. An earlier version elsewhere is the template that it was made from.
    all.find(({ versions, used }) => used && content !== undefined && versions.at(-1)?.content === content)
  );
}

function withFirst(all: readonly Known[], id: string, place: string, snapshot: Snapshot, isUsed: boolean): Known[] {
  const [old, now] = [all.find((known) => known.id === id), likenessOf(snapshot)];
  const [first, ...later] = old?.place === place ? old.versions : [];
  const versions = [...later.filter(({ content }) => content !== now.content), now].slice(1 - VERSIONS_KEPT);
  const known = { id, place, versions: first ? [first, ...versions] : [now], used: isUsed || old?.used === true };
  let unused = 0;
  return [known, ...all.filter((other) => other !== old && (other.used || ++unused < UNUSED_KEPT))];
}

/**
 * What a workbook's records are filed under. The file carries it from Crossfoot's first change, or first save, on.
 * Opening and reading write nothing, so until then the file is recognised by its place and its contents.
 */
export class Identity {
  location: string | undefined;
  private id = "";
  private isUsed = false;
  private seen?: Snapshot;
  private noted?: readonly unknown[];

  constructor(
    private readonly records: Records,
    private readonly workbook: Workbook,
    private readonly glance: Glance,
    private readonly options: IdentityOptions,
  ) {}

  /** @param cells awaited only if the file carries no identity. Undefined if they cannot be read */
  async find(cells: Promise<Snapshot | undefined>): Promise<string> {
    const [place, carried] = [await this.place(), this.options.identity ?? carriedBy(this.glance)];
    const snapshot = carried ? undefined : await cells;
    this.id = carried ?? newId();
    if (snapshot)
      await this.records.update(KEY, z.array(knownSchema), (all = []) => {
        this.id = recognise(all, snapshot, place, !isBareName(this.location))?.id ?? this.id;
        return withFirst(all, this.id, place, snapshot, false);
      });
    return this.id;
  }

  /** The same reader. Its reads also keep track of the workbook, which so costs none of its own. */
  watching(reader: WorkbookReader): WorkbookReader {
    const read: WorkbookReader["read"] = async (options) => {
      const [snapshot, isFirst] = [await reader.read(options), !this.seen];
      this.seen = snapshot;
      if (isFirst) void this.note();
      return snapshot;
    };
    return { ...reader, read };
  }

  /** Called when the user does anything in the workbook, since no event tells of a Save As. */
  notice = debounce(() => void this.note(), SETTLE_MS);

  close(): Promise<void> {
    this.notice.cancel();
    return this.note();
  }

  /** Called when something is stored for the workbook. */
  use(): void {
    this.isUsed = true;
    if (this.options.marksWorkbook) this.workbook.addOnSave?.(IDENTITY_PART, this.id);
    void this.note();
  }

  /** Notes where the workbook is and what it holds. */
  private note = coalesce(async (): Promise<void> => {
    if (!this.isUsed || !this.seen) return;
    const state = [await this.place(), this.seen] as const;
    if (state.every((part, index) => part === this.noted?.[index])) return;
    this.noted = state;
    await this.records.update(KEY, z.array(knownSchema), (all = []) => {
      const next = withFirst(all, this.id, ...state, true);
      return isEqual(next, all) ? all : next;
    });
  });

  /** Called after a change of ours, which has shown that the file can be written, and has cost Excel's undo history already. */
  async mark(after: Snapshot): Promise<void> {
    const { workbook, id } = this;
    this.seen = after;
    this.use();
    if (!this.options.marksWorkbook || workbook.addOnSave || carriedBy(after) !== undefined) return;
    // If this fails, the file is still recognised, and the next change tries again.
    await workbook.apply([{ kind: "set_part", name: IDENTITY_PART, text: id }]).catch(noop);
  }

  private async place(): Promise<string> {
    // Excel on the web sometimes fails to say, which does not mean that the file has moved.
    this.location = (await this.workbook.location().catch(noop)) ?? this.location;
    return digest([this.location ?? `${this.options.window} ${this.glance.name}`]);
  }
}

export interface IdentityOptions {
  /** Set by a caller whose storage is for this workbook alone. */
  readonly identity?: string;
  /** Set where storage outlasts the process, so that the file has to say which workbook it is. */
  readonly marksWorkbook?: boolean;
  /** The same across reloads of one pane. It stands for the place of a workbook that has never been saved. */
  readonly window?: string;
}
