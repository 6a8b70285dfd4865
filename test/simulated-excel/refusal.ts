/** What Excel answers instead of a result. The messages are ours: only the codes are documented. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(code: string, message: string): never {
  throw new Refusal(code, message);
}

export const notFound = (what): never => refuse("ItemNotFound", `The requested resource doesn't exist: ${what}.`);
export const invalid = (why): never => refuse("InvalidArgument", `The argument is invalid: ${why}.`);

/** Excel never answers the batch. */
export class Hang extends Error {}
