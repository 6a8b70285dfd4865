import { type Area, parseArea } from "../../formula/address.ts";
import { BROKEN, mapRanges } from "../../formula/follow.ts";
import type { Edit } from "../edit.ts";
import type { DefinedName, Snapshot } from "../snapshot.ts";

// An anchor is a hidden defined name that holds an address for something that we store. Excel moves it with its
// cells, whoever makes the edit and whether or not Crossfoot is open. The prefix is saved in users' files.
export const ANCHOR_PREFIX = "_crossfoot_";

const ANCHORS = new RegExp(`${ANCHOR_PREFIX}\\w+`, "g");

export const isAnchor = ({ name }: { readonly name: string }): boolean => name.toLowerCase().startsWith(ANCHOR_PREFIX);

/** The names that are part of the model. */
export const modelNames = (names: readonly DefinedName[]): DefinedName[] => names.filter((name) => !isAnchor(name));

export const setsAnchor = (edit: Edit): boolean => edit.kind === "set_name" && isAnchor(edit);

/** It changes only what Crossfoot keeps in the workbook, and nothing of the model. */
export const isBookkeeping = (edit: Edit): boolean => edit.kind === "set_part" || setsAnchor(edit);

/** Random, since a sheet that is copied to another workbook takes its names along. */
export const newAnchor = (): string => ANCHOR_PREFIX + crypto.randomUUID().slice(0, 8);

const withDollars = (formula: string, on: boolean): string =>
  mapRanges(formula, (reference) => ({
    ...reference,
    range: { ...reference.range, $top: on, $bottom: on, $left: on, $right: on },
  }));

/** `reference` is a range with its sheet, a name or part of a table. null removes the anchor. */
export const setAnchor = (name: string, reference: string | null): Edit => ({
  kind: "set_name",
  name,
  definition: reference === null ? null : { formula: withDollars(`=${reference}`, true), hidden: true },
});

/** Copying a sheet copies the names that point into it, as that sheet's own. Those copies are not anchors. */
export const findAnchor = ({ names }: Snapshot, anchor: string): DefinedName | undefined =>
  names.find(({ name, sheet }) => name === anchor && sheet === undefined);

/** What the anchor stands for now, as in `Model!B4`. Undefined once its cells, or the anchor itself, are deleted. */
export function referenceOf(snapshot: Snapshot, anchor: string): string | undefined {
  const formula = findAnchor(snapshot, anchor)?.formula;
  return formula === undefined || formula.includes(BROKEN) ? undefined : withDollars(formula, false).slice(1);
}

export function anchoredArea(snapshot: Snapshot, anchor: string): Area | undefined {
  const reference = referenceOf(snapshot, anchor);
  return reference === undefined ? undefined : parseArea(reference);
}

export const anchorsNamedIn = (text: string): string[] => text.match(ANCHORS) ?? [];

export const withReferences = (snapshot: Snapshot, text: string): string =>
  text.replace(ANCHORS, (anchor) => referenceOf(snapshot, anchor) ?? BROKEN);
