import { AreaSet } from "../analysis/structure/scan.ts";
import { groupBy } from "../base/lists.ts";
import { type CellAddress, coalesceCells } from "../formula/address.ts";
import type { ChangeSet } from "./change-set.ts";
import type { RuleFault } from "./ledger.ts";
import type { Fault, Rule } from "./rule.ts";

/** Tells the faults that a change made from those that it inherited, for every rule alike. */
export class Inheritance {
  private readonly byRule: ReadonlyMap<Rule, AreaSet>;
  private readonly faultyByRule: ReadonlyMap<Rule, AreaSet>;
  private readonly faulty: AreaSet;
  private readonly keys: ReadonlySet<string>;

  /** @param earlier what the rules said of the workbook before the change */
  constructor(
    private readonly change: ChangeSet,
    earlier: readonly RuleFault[],
  ) {
    const placesOf = (faults: readonly Fault[]) => new AreaSet(faults.flatMap(({ areas }) => areas));
    const placed = earlier.filter((fault) => keyFor(fault) === undefined);
    const byRule = (faults: readonly RuleFault[]) =>
      new Map([...groupBy(faults, ({ rule }) => rule)].map(([rule, group]) => [rule, placesOf(group)]));
    const faults = placed.filter(({ severity }) => severity !== "note");
    this.byRule = byRule(placed);
    this.faultyByRule = byRule(faults);
    this.faulty = placesOf(faults);
    this.keys = new Set(earlier.flatMap((fault) => keyFor(fault) ?? []));
  }

  /** The fault with `inherited` set. An error that has spread to more cells comes back as a new part and an old one. */
  split(fault: RuleFault): RuleFault[] {
    const { change } = this;
    const { rule, areas } = fault;
    if (rule.needs === "change") return [fault];
    const key = keyFor(fault);
    if (key !== undefined) return [{ ...fault, inherited: this.keys.has(key) }];
    const wasIn = (places: AreaSet | undefined) => (cell: CellAddress) => {
      const origin = change.origin(cell);
      return origin !== undefined && places?.has(origin) === true;
    };
    // An old note does not excuse a new warning on the same cell.
    const wasFound = wasIn((fault.severity === "note" ? this.byRule : this.faultyByRule).get(rule));
    const cells = areas.flatMap((area) => change.scan.addressesIn(area));
    if (fault.onlyIfNew || (fault.ifNew ?? fault.severity) === "error") {
      const parts = [...groupBy(cells, wasFound)];
      return parts.map(([inherited, part]) => ({
        ...fault,
        inherited,
        areas: parts.length > 1 ? coalesceCells(part) : areas,
      }));
    }
    // New figures can move an untouched cell from one rule to another.
    if (!areas.some((area) => change.written.overlaps(area))) {
      const canBeNew =
        rule.isIndirect || change.written.areas.length > 0 || change.hasMoves || fault.severity === "note";
      return [{ ...fault, inherited: !canBeNew || cells.some(wasFound) || cells.some(wasIn(this.faulty)) }];
    }
    // A sound formula that the change overwrote is a new fault, even beside an old one.
    const isSpoiled = (cell: CellAddress) =>
      change.written.has(cell) && change.earlierCell(cell)?.formula !== undefined && !wasFound(cell);
    return [{ ...fault, inherited: cells.some(wasFound) && !cells.some(isSpoiled) }];
  }
}

function keyFor({ rule, key, areas, message }: RuleFault): string | undefined {
  return key !== undefined || areas.length === 0 ? `${rule.name} ${key ?? message}` : undefined;
}
