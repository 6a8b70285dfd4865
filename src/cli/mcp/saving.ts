import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { Outcome } from "../../agent/tool.ts";
import type { LocalWorkbook } from "../../hosts/local/local-workbook.ts";
import { Destination } from "../destination.ts";

const stampOf = (path: string): Promise<string> =>
  stat(path).then(
    ({ mtimeMs, size }) => `${mtimeMs} ${size}`,
    () => "",
  );

/** Saves after each change, and tells the client's agent what became of the files. */
export class Saving {
  private hasSaved = false;
  private hasFailed = false;

  private constructor(
    private readonly input: string,
    private readonly destination: Destination,
    private stamp: string,
  ) {}

  /** Call it before reading the input. */
  static async check(input: string, out: string | undefined): Promise<Saving> {
    return new Saving(input, await Destination.check(input, out), await stampOf(input));
  }

  /** @param hasChanged in more than the locks that the command line set */
  async after(outcome: Outcome, workbook: LocalWorkbook, hasChanged: boolean): Promise<Outcome> {
    const lines = [outcome.text, ...(await this.newsOfInput())];
    if (!(hasChanged && workbook.hasUnsavedChanges) && !this.hasFailed) return { ...outcome, text: lines.join("\n") };
    lines.push(...(await this.save(workbook)));
    return { ...outcome, ...(this.hasFailed && { status: "failed" }), text: lines.join("\n") };
  }

  private async newsOfInput(): Promise<string[]> {
    const [before, now] = [this.stamp, await stampOf(this.input)];
    this.stamp = now;
    return now === before
      ? []
      : [
          `WARNING: something else has changed ${resolve(this.input)}, and these tools still show it as it was. Tell the user, who can restart this server to work on the newer version.`,
        ];
  }

  private async save(workbook: LocalWorkbook): Promise<string[]> {
    // Clients start a server afresh for each session, so the file at --out may be all that is left of the last one.
    const { saved, original, failed, problem } = await this.destination.save(() => workbook.save(), {
      keepsReplaced: !this.hasSaved,
    });
    this.hasFailed = saved === null;
    if (saved === null)
      return [`WARNING: the changes are NOT saved. ${problem} Tell the user. Saving is tried again with each call.`];
    this.hasSaved = true;
    this.stamp = await stampOf(this.input);
    return [
      ...(failed ? [`WARNING: ${problem} Tell the user.`] : []),
      `Saved as ${resolve(saved)}${failed ? " instead" : ""}.`,
      ...(original ? [`The file that was there is kept as ${resolve(original)}.`] : []),
    ];
  }
}
