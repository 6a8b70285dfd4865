/** A request that cannot be met. Its message names the place, the cause and the remedy, for a user or a model. */
export class WorkbookError extends Error {
  override readonly name = "WorkbookError";
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function refuse(message: string): never {
  throw new WorkbookError(message);
}
