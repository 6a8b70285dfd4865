import { z } from "zod";
import { messageOf } from "../../base/wording.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import { gridOf, sizeOf } from "../../formula/rect.ts";
import { cellAt } from "../../workbook/cells.ts";
import { dateSerial, displayText } from "../../workbook/display.ts";
import type { Content, SetCells } from "../../workbook/edit.ts";
import { rowsAt } from "../../workbook/edits/cells.ts";
import { requireWritableSize } from "../../workbook/edits/limits.ts";
import { refuse } from "../../workbook/errors.ts";
import { filledArea, requireSheet, resolveArea } from "../../workbook/resolve.ts";
import type { Cell, Snapshot } from "../../workbook/snapshot.ts";
import { SCRIPT_LIMITS, type ScriptRequest, type ScriptResult } from "./script.ts";

const item = z.union(
  [
    z.string(),
    z.number(),
    z.boolean(),
    z.null(),
    z.object({ formula: z.string().startsWith("=") }),
    z.object({ error: z.enum(["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]) }),
    z.object({ milliseconds: z.number() }),
    z.object({ leave: z.literal(true) }),
  ],
  'A cell takes text, a number, a boolean, a valid Date, null, or formula("=...").',
);

const request = z.discriminatedUnion("call", [
  z.strictObject({
    call: z.literal("read"),
    range: z.string(),
    as: z.enum(["values", "formulas", "text"]).optional(),
    attachment: z.string().optional(),
  }),
  z.object({ call: z.literal("write"), range: z.string(), rows: z.array(z.array(item)) }),
  z.object({ call: z.literal("clear"), range: z.string() }),
  z.object({ call: z.literal("log"), text: z.string() }),
]);
type Request = z.infer<typeof request>;

/** All that a script can do. It reads the workbook as it was at the start, and its writes are only collected. */
export class Bridge {
  private readonly edits: SetCells[] = [];
  private output = "";
  private unlogged = 0;
  private cellsRead = 0;
  private cellsWritten = 0;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly attachments: ScriptRequest["attachments"],
  ) {}

  answer(json: string): string {
    try {
      const { data, error } = request.safeParse(JSON.parse(json));
      const issue = error?.issues[0];
      if (!data) refuse(`${issue?.path.join(".")}: ${issue?.message}`);
      return JSON.stringify({ result: this.perform(data) });
    } catch (error) {
      return JSON.stringify({ error: messageOf(error) });
    }
  }

  get result(): ScriptResult {
    const note = this.unlogged > 0 ? `\n(${this.unlogged} more characters were logged, and left out.)` : "";
    return { edits: this.edits, output: (this.output + note).trim() };
  }

  private log(text: string): void {
    const kept = `${text}\n`.slice(0, SCRIPT_LIMITS.outputCharacters - this.output.length);
    this.output += kept;
    this.unlogged += text.length + 1 - kept.length;
  }

  private perform(asked: Request): unknown {
    switch (asked.call) {
      case "read":
        return this.read(asked);
      case "write":
        return this.write(
          resolveArea(this.snapshot, asked.range),
          asked.rows.map((row) => row.map((given) => this.contentFrom(given))),
        );
      case "clear": {
        const area = filledArea(this.snapshot, asked.range);
        requireWritableSize(sizeOf(area), formatArea(area));
        return this.write(
          area,
          gridOf(area, () => ({ value: null })),
        );
      }
      case "log":
        return this.log(asked.text);
    }
  }

  private read({ range, as, attachment }: Extract<Request, { call: "read" }>): unknown[][] {
    const source = attachment === undefined ? this.snapshot : new Map(Object.entries(this.attachments)).get(attachment);
    if (!source)
      refuse(
        `No table named "${attachment}" is attached, or the script does not spell its name out. For a PDF, use import_attachment.`,
      );
    const area = filledArea(source, range);
    this.cellsRead += sizeOf(area);
    if (this.cellsRead > SCRIPT_LIMITS.cellsRead)
      refuse(`A script reads at most ${SCRIPT_LIMITS.cellsRead} cells. Read a smaller range, once.`);
    const shown = ({ value, formula, style }: Cell) => {
      if (as === "text") return displayText(value, style?.numberFormat, source.date1904).trim();
      return as === "formulas" && formula !== undefined ? { formula } : value;
    };
    const sheet = requireSheet(source, area.sheet);
    return gridOf(area, (row, column) => shown(cellAt(sheet, row, column) ?? { value: null }));
  }

  private write(start: Area, rows: readonly (readonly (Content | null)[])[]): void {
    if (rows.every((row) => row.length === 0)) return;
    const edit = rowsAt(start, rows);
    this.cellsWritten += sizeOf(edit.area);
    requireWritableSize(this.cellsWritten, "What the script writes");
    this.edits.push(edit);
  }

  /** A string is always text, so that data which starts with = cannot become a formula by being moved. */
  private contentFrom(given: z.infer<typeof item>): Content | null {
    if (given === null || typeof given !== "object") return { value: given === "" ? null : given };
    if ("leave" in given) return null;
    if ("formula" in given) return given;
    if ("error" in given) return { value: given };
    return { value: dateSerial(given.milliseconds, this.snapshot.date1904) };
  }
}
