import { type Source, sourcesOf } from "../../analysis/ties/sources.ts";
import type { ChangeSet } from "../change-set.ts";

/** Those that the work recorded. */
export function newSources({ scan, earlier }: ChangeSet): Source[] {
  const old = new Set(sourcesOf(earlier.snapshot).map(({ anchor }) => anchor));
  return sourcesOf(scan.snapshot).filter(({ anchor }) => !old.has(anchor));
}
