/** A request that cannot be met. Its message names the place, the cause and the remedy, for a user or a model. */
export class WorkbookError extends Error {
  override readonly name = "WorkbookError";
}

export function refuse(message: string): never {
  throw new WorkbookError(message);
}

/** A change that one of the user's locks forbids. */
export class Locked extends WorkbookError {}
