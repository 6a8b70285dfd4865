import { realpath, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, parse } from "node:path";
import { messageOf } from "../base/wording.ts";
import { report, UsageError } from "./terminal.ts";
import { bytesAt, causeOf, requireWritable, writeFile, writeNew } from "./workbook-file.ts";

export interface Saved {
  /** Null if nothing was saved. */
  readonly saved: string | null;
  /** The copy that was kept of the file that it replaced. */
  readonly original: string | null;
  /** The workbook is not where the command was told to put it. */
  readonly failed: boolean;
  /** Why it is not. */
  readonly problem?: string;
}

export const NOT_SAVED: Saved = { saved: null, original: null, failed: false };

/** Excel refuses a file whose ending does not match what is in it. */
const endingFor = (input: string): string => /\.(xlsm|xltx|xltm)$/i.exec(input)?.[0].toLowerCase() ?? ".xlsx";

interface Keeping {
  /** The input is kept if it is replaced. */
  readonly isDoubtful?: boolean;
  /** So is any other file. */
  readonly keepsReplaced?: boolean;
}

/** Where a command's workbook goes. It loses neither the work nor a file that is there already. */
export class Destination {
  private constructor(
    private readonly input: string,
    private out: string | undefined,
    /** What was at `out` at the start, or was last saved there. */
    private known: Uint8Array | undefined,
  ) {}

  /** Fails before the work rather than after it. Call it before reading the input, so that no save goes unnoticed. */
  static async check(input: string, out: string | undefined): Promise<Destination> {
    if (!out) return new Destination(input, undefined, undefined);
    await requireWritable(out);
    const ending = endingFor(input);
    if ((/\.(csv|tsv|ods|xl[a-z]{1,2})$/i.exec(out)?.[0].toLowerCase() ?? ending) !== ending)
      throw new UsageError(`Cannot write ${out}: ${basename(input)} is saved as ${ending}. Use that ending.`);
    return new Destination(input, out, await bytesAt(out));
  }

  /**
   * Saves to --out, or else beside the input, and reports anything but a plain save to --out. Never throws.
   * A later save goes where this one went.
   */
  async save(write: () => Promise<Uint8Array>, keeping: Keeping = {}): Promise<Saved> {
    try {
      const bytes = await write();
      let problem: string | undefined;
      const replaced = await this.replaceOut(bytes, keeping).catch((error) => {
        problem = messageOf(error);
        report(problem, "red");
      });
      const saved = replaced?.saved ?? (await this.writeBeside("crossfoot", bytes));
      if (!replaced) report(`Saved as ${saved}${this.out ? " instead" : ""}.`, "yellow");
      [this.out, this.known] = [saved, bytes];
      return replaced ?? { saved, original: null, failed: problem !== undefined, ...(problem && { problem }) };
    } catch (error) {
      const problem = `The workbook could not be saved: ${causeOf(error)}`;
      report(problem, "red");
      return { ...NOT_SAVED, failed: true, problem };
    }
  }

  private async replaceOut(bytes: Uint8Array, { isDoubtful, keepsReplaced }: Keeping): Promise<Saved | undefined> {
    const { input, out, known } = this;
    if (!out) return undefined;
    await requireWritable(out);
    const now = await bytesAt(out);
    if (now && !(known && now.equals(known)))
      throw new Error(`${out} was saved by something else meanwhile, so it is left alone.`);
    const [from, to] = await Promise.all([input, out].map((path) => realpath(path).catch(() => path)));
    const isKept = keepsReplaced || (isDoubtful && from === to);
    const original = now && isKept ? await this.writeBeside(from === to ? "original" : "previous", now) : null;
    if (original && isDoubtful) report(`The work did not end well, so the original is kept as ${original}.`, "yellow");
    await writeFile(out, bytes);
    return { saved: out, original, failed: false };
  }

  /** If the input's folder takes no file, the current folder, then the temporary one. */
  private async writeBeside(label: string, bytes: Uint8Array): Promise<string> {
    const source = await stat(this.input).catch(() => undefined);
    // A copy is as private as its source.
    const mode = ((source?.mode ?? 0) & 0o666) | 0o600;
    const writeIn = (folder: string) =>
      writeNew(join(folder, `${parse(this.input).name}.${label}`), endingFor(this.input), bytes, mode);
    return writeIn(source?.isFile() === false ? "." : dirname(this.input))
      .catch(() => writeIn("."))
      .catch(() => writeIn(tmpdir()));
  }
}
