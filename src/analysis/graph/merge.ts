import type { Area } from "../../formula/address.ts";
import type { Scope } from "./scope.ts";

/** Joins areas that share a whole side, and returns them in reading order. They must not overlap. */
export function mergeAreas(areas: readonly Area[], scope: Scope): Area[] {
  const bySheet = (a: Area, b: Area) => (a.sheet === b.sheet ? 0 : scope.indexOf(a.sheet) - scope.indexOf(b.sheet));
  const inReadingOrder = (a: Area, b: Area) => bySheet(a, b) || a.top - b.top || a.left - b.left;
  const stacked = join(
    areas.toSorted((a, b) => bySheet(a, b) || a.left - b.left || a.top - b.top),
    (a, b) => a.left === b.left && a.right === b.right && a.bottom + 1 === b.top,
  );
  return join(
    stacked.sort(inReadingOrder),
    (a, b) => a.top === b.top && a.bottom === b.bottom && a.right + 1 === b.left,
  );
}

function join(sorted: readonly Area[], adjoins: (first: Area, second: Area) => boolean): Area[] {
  const joined: Area[] = [];
  for (const area of sorted) {
    const last = joined.at(-1);
    if (last?.sheet === area.sheet && adjoins(last, area)) {
      joined[joined.length - 1] = { ...last, bottom: area.bottom, right: area.right };
    } else joined.push(area);
  }
  return joined;
}
