import { pinsOf, savedPins } from "../../src/analysis/saved/pins.ts";
import { formatCell } from "../../src/formula/address.ts";
import { applyAll } from "../../src/workbook/apply.ts";

export const withPins = (snapshot, ...addresses) =>
  applyAll(
    snapshot,
    savedPins.write(snapshot, (anchor) => addresses.map((address) => ({ anchor: anchor(address) }))),
  );

export const addressesOf = (pins) => pins.map(({ cell }) => (cell ? formatCell(cell) : "lost"));

export const pinnedIn = (snapshot) => addressesOf(pinsOf(snapshot));
