import { heightOf, sizeOf, widthOf } from "../../formula/rect.ts";
import { type Mention, mentionsIn, type Target, type Use } from "../../formula/references.ts";
import { type Axis, indexAt, regionAt } from "../../formula/region.ts";
import { parseFormula } from "../../formula/syntax.ts";
import { type Definition, type Home, NAME_ORIGIN, type Scope, type SheetRegion } from "./scope.ts";

/** How a formula reaches an area that it does not spell out. */
export interface Via {
  readonly kind: "name" | "table" | "spill" | "3d";
  /** As written: `TaxRate`, `Sales[Amount]`, `B2#`, `Jan:Dec!B4`. */
  readonly text: string;
}

export interface Link extends SheetRegion {
  readonly use: Use;
  readonly via?: Via;
}

/** A reference whose cells the graph cannot know. `computed` is INDIRECT or OFFSET, and `broken` is #REF!. */
export interface Unresolved {
  readonly kind: "computed" | "external" | "missing-name" | "missing-sheet" | "missing-table" | "broken" | "unreadable";
  readonly text: string;
}

/** What a formula refers to, wherever it is filled. */
export interface Links {
  /** A snapshot's caption, whose reading of a cell does not make that cell used. */
  readonly onlyWatches?: true;
  readonly links: readonly Link[];
  readonly unresolved: readonly Unresolved[];
  /** It may depend on more than `links`, which only calculating it shows. */
  readonly computed: boolean;
}

/** A mention, and the outermost name whose definition it is in. */
interface Pending {
  readonly mention: Mention;
  readonly via?: Via;
}

export function linksOf(scope: Scope, formula: string, home: Home, ordinary: boolean): Links {
  const tree = parseFormula(formula);
  if (!tree) return { links: [], unresolved: [{ kind: "unreadable", text: formula }], computed: false };
  const collector = new Collector(scope, home);
  collector.collect(mentionsIn(tree, home, ordinary));
  const { links, unresolved, computed } = collector;
  return { links, unresolved, computed };
}

class Collector {
  readonly links: Link[] = [];
  readonly unresolved: Unresolved[] = [];
  computed = false;
  private pending: Pending[] = [];
  private readonly expanded = new Set<string>();

  constructor(
    private readonly scope: Scope,
    private readonly home: Home,
  ) {}

  collect(mentions: readonly Mention[]): void {
    this.pending = mentions.map((mention) => ({ mention })).reverse();
    for (let next = this.pending.pop(); next; next = this.pending.pop()) {
      const { mention, via } = next;
      if (mention.kind === "target") this.addTarget(mention, via);
      else if (mention.kind === "between") this.addBetween(mention, via);
      else if (mention.kind === "call") this.addCall(mention.name, via);
      else this.report("broken", via?.text ?? "#REF!");
    }
  }

  private report(kind: Unresolved["kind"], text: string): void {
    if (!this.unresolved.some((other) => other.kind === kind && other.text === text))
      this.unresolved.push({ kind, text });
  }

  private addCall(name: string, via: Via | undefined): void {
    const definition = this.scope.definitionOf(name, this.home.sheet);
    if (name === "INDIRECT" || name === "OFFSET") {
      this.computed = true;
      this.report("computed", name);
    } else if (name === "SHEET" || name === "SHEETS") this.computed = true;
    else if (name.includes("!")) this.report("external", name);
    else if (definition?.tree?.type === "LambdaExpression") {
      // Its arguments were taken for values, but it may read them whole or make ranges of them.
      this.computed = true;
      this.expand(definition, "whole", via);
    }
  }

  private addTarget({ target, use, sizedBy }: Mention & { kind: "target" }, outer: Via | undefined): void {
    const location = this.scope.locate(target, this.home, outer !== undefined);
    if (sizedBy) this.addResized(target, sizedBy, outer);
    if (location.kind === "definition") this.expand(location.definition, use, outer);
    else if (location.kind !== "regions") this.report(location.kind, target.text);
    else {
      const via = outer ?? viaOf(target, use, location.table !== undefined);
      for (const region of location.regions)
        this.links.push({ ...region, intersected: use === "intersected", use, via });
    }
  }

  private expand({ name, tree }: Definition, use: Use, outer: Via | undefined): void {
    const key = `${use} ${name}`;
    if (this.expanded.has(key)) return;
    this.expanded.add(key);
    const via = outer ?? { kind: "name", text: name };
    if (!tree) this.report("unreadable", name);
    for (const mention of tree ? mentionsIn(tree, NAME_ORIGIN, false).reverse() : []) {
      const isAlias = tree?.type === "ReferenceIdentifier" && mention.kind === "target";
      this.pending.push({ mention: isAlias ? { ...mention, use } : mention, via });
    }
  }

  private addBetween({ ends, exact }: Mention & { kind: "between" }, via: Via | undefined): void {
    const regions = ends.flatMap((end) => this.scope.regionOf(end, this.home, via !== undefined) ?? []);
    const [first] = regions;
    this.computed ||= !exact;
    if (exact && regions.length < ends.length) {
      for (const target of ends) this.addTarget({ kind: "target", target, use: "whole" }, via);
    } else if (first) {
      const [rows, columns] = [hull(regions, "rows", this.home.row), hull(regions, "columns", this.home.column)];
      this.links.push({ sheet: first.sheet, rows, columns, use: exact ? "whole" : "picked", via });
    }
  }

  private addResized(target: Target, model: Target, via: Via | undefined): void {
    const [own, other] = [target, model].map((each) => this.scope.regionOf(each, this.home, via !== undefined));
    if (!own || !other) return;
    const [rect, wanted] = [regionAt(own, this.home), regionAt(other, this.home)];
    if (sizeOf(rect) >= sizeOf(wanted)) return;
    const stretch = ([start]: Axis, size: number): Axis => [start, { ...start, offset: start.offset + size - 1 }];
    const [rows, columns] = [stretch(own.rows, heightOf(wanted)), stretch(own.columns, widthOf(wanted))];
    this.links.push({ sheet: own.sheet, rows, columns, use: "whole", via });
    this.computed = true;
  }
}

function viaOf(target: Target, use: Use, isTable: boolean): Via | undefined {
  if (use === "spill") return { kind: "spill", text: `${target.text}#` };
  if (isTable) return { kind: "table", text: target.text };
  return target.kind === "cells" && target.lastSheet !== undefined ? { kind: "3d", text: target.text } : undefined;
}

function hull(regions: readonly SheetRegion[], axis: "rows" | "columns", own: number): Axis {
  const ends = regions.flatMap((region) => region[axis]);
  return [
    ends.reduce((lowest, end) => (indexAt(end, own) < indexAt(lowest, own) ? end : lowest)),
    ends.reduce((highest, end) => (indexAt(end, own) >= indexAt(highest, own) ? end : highest)),
  ];
}
