import { type CallExpression, parseA1Ref, parseStructRef, type ReferenceIdentifier } from "@borgar/fx";
import { LAST_COLUMN, LAST_ROW, type Position } from "./rect.ts";
import { type Axis, fixedAxis, type Region } from "./region.ts";
import { intersectsInside, parameterOf } from "./signatures.ts";
import { calledExpression, type Expression, functionName } from "./syntax.ts";

export interface TableTarget {
  readonly kind: "table";
  /** Empty for the table that holds the formula. */
  readonly table: string;
  /** None for all, one, or the first and last. */
  readonly columns: readonly string[];
  readonly sections: readonly string[];
}

/** What a reference says, before any workbook is consulted. */
export type Target = { readonly text: string } & (
  | { readonly kind: "cells"; readonly sheet?: string; readonly lastSheet?: string; readonly region: Region }
  | { readonly kind: "name"; readonly sheet?: string; readonly name: string }
  | TableTarget
  | { readonly kind: "external" }
);

/** One place where a formula refers to something. */
export type Mention =
  | {
      readonly kind: "target";
      readonly target: Target;
      readonly use: Use;
      /** The range whose size it takes, as SUMIF's third argument does. */
      readonly sizedBy?: Target;
    }
  /** The `:` operator, which covers what lies between. `exact` unless an end is calculated. */
  | { readonly kind: "between"; readonly ends: readonly Target[]; readonly exact: boolean }
  /** Any function, since one may be a defined name. */
  | { readonly kind: "call"; readonly name: string }
  | { readonly kind: "broken" };

/** `picked` is INDEX's range, of which one part is read. `spill` is `A1#`. */
export type Use = "whole" | "intersected" | "position" | "picked" | "spill";

/** Reads a reference in a formula that stands at `origin`. */
export function targetOf({ value: text, kind }: Pick<ReferenceIdentifier, "value" | "kind">, origin: Position): Target {
  // No sheet's name has a slash.
  if (/^'[^!]*[\\/].*'!/s.test(text)) return { kind: "external", text };
  if (kind === "table") {
    const parsed = parseStructRef(text);
    if (!parsed || /^\[\d+\]|\.xl\w+$/i.test(parsed.context?.[0] ?? "") || (parsed.context?.length ?? 0) > 1) {
      return { kind: "external", text };
    }
    return { kind, text, table: parsed.table ?? "", columns: parsed.columns ?? [], sections: parsed.sections ?? [] };
  }
  const parsed = parseA1Ref(text);
  const [prefix, inOtherFile] = parsed?.context ?? [];
  if (!parsed || inOtherFile !== undefined) return { kind: "external", text };
  const [sheet, lastSheet] = prefix?.split(":") ?? [];
  if ("name" in parsed) return { kind: "name", text, sheet, name: parsed.name };
  const { top, left, bottom, right, $top, $left, $bottom, $right } = parsed.range;
  const rows = axisOf([top, bottom], [$top, $bottom], origin.row, LAST_ROW);
  const columns = axisOf([left, right], [$left, $right], origin.column, LAST_COLUMN);
  return { kind: "cells", text, sheet, lastSheet, region: { rows, columns } };
}

type Pair<Item> = readonly [Item | null | undefined, Item | null | undefined];

function axisOf([first, last]: Pair<number>, anchored: Pair<boolean>, own: number, edge: number): Axis {
  if (typeof first !== "number") return fixedAxis(0, edge);
  const end = (index: number, fixed: unknown) => ({ offset: fixed ? index : index - own, relative: !fixed });
  return [end(first, anchored[0]), end(last ?? first, anchored[1])];
}

interface Place {
  readonly use: Use;
  readonly intersecting: boolean;
  readonly ordinary: boolean;
  /** Names bound by LET and LAMBDA, in capitals. */
  readonly variables: readonly string[];
  readonly sizedBy?: Target;
}

/**
 * What the formula at `origin` refers to, in the order written.
 * @param ordinary whether it was saved as an ordinary formula, which intersects ranges implicitly
 */
export function mentionsIn(tree: Expression, origin: Position, ordinary: boolean): Mention[] {
  const mentions: Mention[] = [];
  const pending: [Expression | null, Place][] = [
    [tree, { use: ordinary ? "intersected" : "whole", intersecting: ordinary, ordinary, variables: [] }],
  ];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, place] = next;
    if (!node) continue;
    const mention = mentionAt(node, place, origin);
    if (mention) mentions.push(mention);
    if (mention?.kind === "between" && mention.exact) continue;
    pending.push(...childrenOf(node, place, origin).reverse());
  }
  return mentions;
}

function mentionAt(node: Expression, { use, variables, sizedBy }: Place, origin: Position): Mention | undefined {
  const isFree = (name: string) => !variables.includes(name.toUpperCase());
  if (node.type === "ReferenceIdentifier") {
    return isFree(node.value) ? { kind: "target", target: targetOf(node, origin), use, sizedBy } : undefined;
  }
  if (node.type === "ErrorLiteral") return node.value === "#REF!" ? { kind: "broken" } : undefined;
  if (node.type === "BinaryExpression" && node.operator === ":") {
    const ends = possibleEnds(node).filter((end) => isFree(end.value));
    const exact = node.arguments.every((end) => end.type === "ReferenceIdentifier" && end.kind === "range");
    return { kind: "between", ends: ends.map((end) => targetOf(end, origin)), exact };
  }
  const name = node.type === "CallExpression" ? functionName(node) : undefined;
  return name !== undefined && isFree(name) ? { kind: "call", name } : undefined;
}

/** The references that an operand of `:` may come to. */
function possibleEnds(node: Expression | null | undefined): ReferenceIdentifier[] {
  if (node?.type === "ReferenceIdentifier") return [node];
  if (node?.type === "BinaryExpression") return node.arguments.flatMap(possibleEnds);
  if (node?.type !== "CallExpression") return [];
  const name = functionName(node) ?? "";
  if (["INDEX", "TAKE", "DROP", "ANCHORARRAY"].includes(name)) return possibleEnds(node.arguments[0]);
  return node.arguments.filter((_, index) => parameterOf(name, index) === "branch").flatMap(possibleEnds);
}

function childrenOf(node: Expression, place: Place, origin: Position): [Expression | null, Place][] {
  const { intersecting, ordinary, variables } = place;
  const as = (use: Use): Place => ({ use, intersecting, ordinary, variables });
  const operand = as(intersecting ? "intersected" : "whole");
  const binding = (names: readonly { name: string }[]): Place => ({
    use: "whole",
    intersecting: false,
    ordinary: false,
    variables: [...variables, ...names.map(({ name }) => name.toUpperCase())],
  });
  switch (node.type) {
    case "UnaryExpression": {
      const places = { "#": as("spill"), "@": as("intersected"), "+": place, "-": operand, "%": operand };
      return node.arguments.map((child) => [child, places[node.operator]]);
    }
    case "BinaryExpression":
      return node.arguments.map((child) => [child, ":, ".includes(node.operator) ? as("whole") : operand]);
    case "LambdaExpression":
      return [[node.body, binding(node.params)]];
    case "LetExpression": {
      const names = node.declarations.map(({ id }) => id);
      const parts = [...node.declarations.map(({ init }) => init), node.body];
      return parts.map((part, index) => [part, binding(names.slice(0, index))]);
    }
    case "CallExpression": {
      const callee: [Expression | null, Place] = [calledExpression(node), as("whole")];
      const placeOf = (index: number) => argumentPlace(node, index, place, origin);
      return [callee, ...node.arguments.map((child, index): [Expression, Place] => [child, placeOf(index)])];
    }
    default:
      return [];
  }
}

/** Functions whose third argument is stretched to the size of another. */
const SIZING_ARGUMENTS: Readonly<Record<string, number>> = { SUMIF: 0, AVERAGEIF: 0, LOOKUP: 1 };

function argumentPlace(call: CallExpression, index: number, outer: Place, origin: Position): Place {
  const name = functionName(call) ?? "";
  const { ordinary, variables } = outer;
  // A LAMBDA that is called on the spot takes its arguments whole.
  const intersecting = name !== "" && intersectsInside(call, index, outer.intersecting, ordinary);
  const place = (use: Use): Place => ({ use, intersecting, ordinary, variables });
  const sizing = call.arguments[SIZING_ARGUMENTS[name] ?? -1];
  if (name === "ANCHORARRAY") return place("spill");
  if (name === "INDEX" && index === 0) return place("picked");
  if (index === 2 && sizing?.type === "ReferenceIdentifier") {
    return { ...place("whole"), sizedBy: targetOf(sizing, origin) };
  }
  const parameter = parameterOf(name, index);
  if (parameter === "position") return place("position");
  if (parameter === "branch" && name === "IF") return place(outer.use === "intersected" ? "intersected" : "whole");
  return place(parameter === "value" && intersecting ? "intersected" : "whole");
}
