export const LARGEST_REPLY = 10 * 1024 * 1024;

export const TOO_LARGE = `sent a reply of over ${LARGEST_REPLY / 1024 / 1024} MB. Ask it for less at a time.`;

/** Its message goes on from the connector's name, as in "did not answer within 60 s." */
export class LinkError extends Error {}

export class NeedsSignIn extends LinkError {}

/** Worded as a LinkError is. A TypeError, since that is how the SDK knows a request that got no answer. */
export class Unreachable extends TypeError {}

/** The error, and those that it wraps. */
export const causesOf = (error: unknown): Error[] => (error instanceof Error ? [error, ...causesOf(error.cause)] : []);
