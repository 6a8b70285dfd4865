/** How a caller stops a long job, and hears how far it has got. */
export interface JobOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (fraction: number) => void;
}
