// The names in `Snapshot.parts`. They are saved in users' files, so they never change.
export const IDENTITY_PART = "identity";
export const MEMORY_PART = "memory";
export const AGENT_PART_PREFIX = "agents/";
export const DISMISSED_PART = "dismissed findings";
/** Followed by an anchor. Each source has a part to itself, so that changes can be undone in any order. */
export const SOURCE_PART_PREFIX = "sources/";

export const isSourcePart = (name: string): boolean => name.startsWith(SOURCE_PART_PREFIX);
