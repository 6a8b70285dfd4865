import { z } from "zod";
import { type CellAddress, cornerOf } from "../../formula/address.ts";
import { anchoredArea } from "../../workbook/parts/anchors.ts";
import { anchoredList, anchorSchema } from "../../workbook/parts/stored-list.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { quote } from "../reading/notation.ts";

const record = z.object({
  anchor: anchorSchema,
  /** As it read when it was pinned, to name it by if its cell is deleted. */
  label: z.string().optional(),
});

export const savedPins = anchoredList("pinned outputs", record, ({ anchor }) => [anchor]);

/** An output that every card shows. `cell` is absent once it has been deleted. */
export type Pin = z.infer<typeof record> & { readonly cell?: CellAddress };

export const pinsOf = (snapshot: Snapshot): Pin[] =>
  savedPins.read(snapshot).map((pin) => {
    const area = anchoredArea(snapshot, pin.anchor);
    return area ? { ...pin, cell: cornerOf(area) } : pin;
  });

export const describePin = ({ label }: Pin): string =>
  label === undefined ? "A pinned output" : `The pinned output ${quote(label)}`;
