import { unlessRefused } from "./failure.ts";
import type { Link } from "./link.ts";
import { Queries } from "./queries.ts";

/** Makes one edit on one sheet, in as many steps as it takes. */
export class Writer {
  /** A step has been carried out in full. */
  hasWritten = false;

  constructor(
    private readonly link: Link,
    private readonly sheet: string,
    private readonly signal: AbortSignal | undefined,
  ) {}

  private get signalUntilWritten(): AbortSignal | undefined {
    return this.hasWritten ? undefined : this.signal;
  }

  get questions(): Queries {
    return new Queries(this.link, this.signalUntilWritten);
  }

  ask<Answer>(queue: (sheet: Excel.Worksheet) => () => Answer): Promise<Answer> {
    return this.questions.ask(this.sheet, queue);
  }

  /** `what` completes "Excel could not". */
  async onWorkbook(what: string, act: (workbook: Excel.Workbook) => void, { needsFocus = false } = {}): Promise<void> {
    await this.link.write(what, act, { signal: this.signalUntilWritten, needsFocus });
    this.hasWritten = true;
  }

  step(what: string, act: (sheet: Excel.Worksheet, workbook: Excel.Workbook) => void, manner = {}): Promise<void> {
    return this.onWorkbook(what, (workbook) => act(workbook.worksheets.getItem(this.sheet), workbook), manner);
  }

  /** For making something that no inverse could find until it is complete, such as a chart that has no name yet. */
  async makeOrDiscard(make: () => Promise<void>, discard: () => Promise<void>): Promise<void> {
    try {
      await make();
    } catch (error) {
      const { hasWritten } = this;
      if (error !== this.signal?.reason) await unlessRefused(discard());
      this.hasWritten = hasWritten;
      throw error;
    }
  }
}
