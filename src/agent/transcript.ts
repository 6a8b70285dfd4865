import { atom } from "nanostores";
import type { RetryNotice } from "../model/model.ts";
import { type Entry, type EntryOf, MAIN_THREAD, type Stamp } from "./entries.ts";

/** What a thread's model is doing now. Kept out of the log, so that a streamed token redraws one row. */
export interface Activity {
  readonly doing: "answering" | "compacting";
  /** The text so far. Empty while it is being held back. */
  readonly draft: string;
  readonly retry?: RetryNotice & { readonly since: number };
}

type Fields<Kind extends Entry["kind"]> = Omit<EntryOf<Kind>, keyof Stamp | "kind">;

export const newId = (): string => crypto.randomUUID();

export class Transcript {
  constructor(
    readonly entries = atom<readonly Entry[]>([]),
    /** By thread. A thread that is not waiting for its model is absent. */
    readonly activity = atom<Readonly<Record<string, Activity>>>({}),
    private readonly run?: string,
  ) {}

  /** The same log, for one run to add to. What is added outside any run goes with the latest. */
  forRun(id: string): Transcript {
    return new Transcript(this.entries, this.activity, id);
  }

  get latestRun(): string {
    return this.entries.get().at(-1)?.run ?? "";
  }

  add<Kind extends Entry["kind"]>(kind: Kind, fields: Fields<Kind>, thread = MAIN_THREAD): EntryOf<Kind> {
    const stamp: Stamp = { id: newId(), thread, run: this.run ?? this.latestRun, at: Date.now() };
    const entry = { kind, ...stamp, ...fields } as unknown as EntryOf<Kind>;
    this.entries.set([...this.entries.get(), entry]);
    return entry;
  }

  update<Changed extends Entry>({ id }: Changed, fields: Partial<Omit<Changed, keyof Stamp | "kind">>): void {
    this.entries.set(this.entries.get().map((entry) => (entry.id === id ? { ...entry, ...fields } : entry)));
  }

  thread(thread: string): Entry[] {
    return this.entries.get().filter((entry) => entry.thread === thread);
  }

  setActivity(thread: string, activity: Activity | undefined): void {
    const { [thread]: _replaced, ...others } = this.activity.get();
    this.activity.set(activity ? { ...others, [thread]: activity } : others);
  }
}
