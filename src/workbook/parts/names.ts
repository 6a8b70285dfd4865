// The names in `Snapshot.parts`. They are saved in users' files, so they never change.
export const IDENTITY_PART = "identity";
export const MEMORY_PART = "memory";
export const AGENT_PART_PREFIX = "agents/";
export const DISMISSED_PART = "dismissed findings";
