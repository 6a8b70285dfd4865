import { omit } from "es-toolkit";
import { describeChart, describeFormat, describeLayout, describeValidation } from "../../analysis/reading/rules.ts";
import { groupBy } from "../../base/lists.ts";
import { formatArea, quoteSheet } from "../../formula/address.ts";
import { copyFormula } from "../../formula/follow.ts";
import { around, intersection, overlaps, type Position, type Rect, rectAt, sizeOf } from "../../formula/rect.ts";
import { linesRect } from "../../formula/shift.ts";
import type { Edit } from "../../workbook/edit.ts";
import { mapChart, mapPivot, mapRule } from "../../workbook/formulas.ts";
import type { ValidationRule } from "../../workbook/rules.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import type { FormulaFollower } from "../align/formulas.ts";
import { tableAfter } from "../align/renames.ts";
import type { SheetPair } from "../align/sheet-pair.ts";
import type { Change } from "../comparison.ts";
import { described } from "./found.ts";
import { hasAllFormats } from "./looks.ts";

/** Something that applies to a rectangle, with formulas written for the cell `at`. */
interface Covering {
  readonly rect: Rect;
  readonly at: Position;
  readonly formulas: readonly string[];
  /** All of it but its formulas. */
  readonly gist: string;
  readonly text: string;
  readonly validation?: ValidationRule;
}

const cornerOf = ({ top, left }: Rect): Position => ({ row: top, column: left });

const validationsOf = ({ validations }: Sheet): Covering[] =>
  validations.map(({ rect, rule }) => ({
    rect,
    at: cornerOf(rect),
    // Some programs save a second formula whether or not the rule has use for one.
    formulas: rule.formulas.slice(0, rule.operator === "between" || rule.operator === "notBetween" ? 2 : 1),
    gist: describeValidation({ ...rule, formulas: [] }),
    text: describeValidation(rule),
    validation: rule,
  }));

const conditionalFormatsOf = ({ conditionalFormats }: Sheet): Covering[] =>
  conditionalFormats.flatMap((format) =>
    format.rects.map((rect) => ({
      rect,
      at: cornerOf(format.rects[0] ?? rect),
      formulas: format.formulas,
      gist: describeFormat({ ...format, formulas: [] }),
      text: describeFormat(format),
    })),
  );

const without = (rects: readonly Rect[], holes: readonly Rect[]): Rect[] =>
  holes.reduce((left, hole) => left.flatMap((rect) => (overlaps(rect, hole) ? around(rect, hole) : rect)), [...rects]);

/** Where a rule applies in one version and not in the other, however either divides its cells into rectangles. */
function coveringChanges(
  pair: SheetPair,
  formulas: FormulaFollower,
  kind: "validation" | "format",
  coveringsOf: (sheet: Sheet) => Covering[],
): Change[] {
  const old = coveringsOf(pair.old).flatMap((rule) => {
    const rect = pair.followRect(rule.rect);
    return rect ? { rule, rect } : [];
  });
  const now = coveringsOf(pair.now).map((rule) => ({ rule, rect: rule.rect }));
  const isSame = (before: Covering, after: Covering, shared: Rect | undefined) => {
    if (!shared || before.formulas.length !== after.formulas.length) return false;
    const to = [cornerOf(shared), { row: shared.bottom, column: shared.right }].find(({ row, column }) =>
      pair.origin(row, column),
    );
    const from = to && pair.origin(to.row, to.column);
    if (!to || !from) return true;
    return before.formulas.every((formula, index) => {
      const other = copyFormula(after.formulas[index] ?? "", after.at, to);
      return formulas.isUnchanged(copyFormula(formula, before.at, from), other, { pair, rows: [from.row, to.row] });
    });
  };
  // Whether a rule reaches over a new, moved or doubtful line follows from the move.
  const unsettled = (["rows", "columns"] as const).flatMap((axis) =>
    pair[axis].unsettled().map((stretch) => linesRect(axis, stretch)),
  );
  const lone = (own: typeof old, others: typeof old, same: typeof isSame) => {
    const byGist = groupBy(others, ({ rule }) => rule.gist);
    return own.flatMap(({ rule, rect }) => {
      const twins = byGist.get(rule.gist)?.filter((other) => same(rule, other.rule, intersection(rect, other.rect)));
      const parts = without([rect], twins?.map((twin) => twin.rect) ?? []);
      return parts
        .filter((part) => !twins || without([part], unsettled).length > 0)
        .map((part) => ({ rule, rect: part }));
    });
  };
  const removed = new Set(lone(old, now, isSame));
  const added = lone(now, old, (after, before, shared) => isSame(before, after, shared));
  const change = (rect: Rect, before: Covering | undefined, after: Covering | undefined) => {
    const area = { sheet: pair.now.name, ...rect };
    const rule =
      before?.validation &&
      mapRule(before.validation, (formula) =>
        copyFormula(
          formulas.follow(formula, { pair }),
          pair.follow(before.at.row, before.at.column) ?? before.at,
          cornerOf(rect),
        ),
      );
    const revert: Edit[] | undefined =
      kind === "validation" && !rule?.partial
        ? [{ kind: "set_validation", area, rule: rule ? omit(rule, ["source"]) : null }]
        : undefined;
    const places = [before && formatArea({ sheet: pair.old.name, ...before.rect }), formatArea(area)] as const;
    const label = kind === "format" ? "Conditional format" : undefined;
    return described(kind, places, [before?.text, after?.text], { label, revert });
  };
  const changed = added.map(({ rule, rect }) => {
    const before = [...removed].find(
      (other) => without([rect], [other.rect]).length + without([other.rect], [rect]).length === 0,
    );
    if (before) removed.delete(before);
    return change(rect, before?.rule, rule);
  });
  return [...changed, ...[...removed].map(({ rule, rect }) => change(rect, rule, undefined))];
}

/** Something that is known by its place or its name. `gist` is in the new version's addresses. */
interface Item {
  readonly key: string;
  readonly place: string;
  readonly label: string;
  readonly text: string;
  readonly gist?: string;
}

function itemChanges(kind: Change["kind"], old: readonly Item[], now: readonly Item[]): Change[] {
  const [before, after] = [old, now].map((items) => new Map(items.map((item) => [item.key, item])));
  return [...new Set([...old, ...now].map(({ key }) => key))].flatMap((key) => {
    const [a, b] = [before?.get(key), after?.get(key)];
    if (a && b && (a.gist ?? a.text) === b.text) return [];
    return described(kind, [a?.place, b?.place], [a?.text, b?.text], { label: (b ?? a)?.label });
  });
}

/** Notes and merged cells. Those in inserted or deleted lines came and went with them. */
function placedChanges(
  pair: SheetPair,
  kind: Change["kind"],
  label: string,
  listOf: (sheet: Sheet) => [Rect, string][],
) {
  const items = (sheet: Sheet, placeOf: (rect: Rect) => Position | undefined) =>
    listOf(sheet).flatMap(([rect, text]) => {
      const key = placeOf(rect);
      return key
        ? { key: `${key.row} ${key.column}`, place: formatArea({ sheet: sheet.name, ...rect }), label, text }
        : [];
    });
  const old = items(pair.old, (rect) => {
    const followed = pair.followRect(rect);
    // A merge ends when only one of its cells is left.
    return followed && (sizeOf(followed) > 1 || sizeOf(rect) === 1) ? cornerOf(followed) : undefined;
  });
  const now = items(pair.now, (rect) => pair.origin(rect.top, rect.left) && cornerOf(rect));
  return itemChanges(kind, old, now);
}

function drawnChanges(pair: SheetPair, formulas: FormulaFollower): Change[] {
  const items = (sheet: Sheet, rewrite: (formula: string) => string) =>
    sheet.objects.map((object): Item => {
      const textOf = (change: typeof rewrite) => {
        if (object.kind === "chart") return describeChart(mapChart(object, change));
        const { layout } = mapPivot(object, change);
        return layout ? describeLayout(layout) : "pivot table";
      };
      const place = object.rect ? formatArea({ sheet: sheet.name, ...object.rect }) : quoteSheet(sheet.name);
      return { key: object.name, place, label: object.name, text: textOf(String), gist: textOf(rewrite) };
    });
  const old = items(pair.old, (formula) => formulas.follow(formula, { pair }));
  const now = items(pair.now, String);
  // Programs number charts differently.
  const [gists, texts] = [new Set(old.map(({ gist }) => gist)), new Set(now.map(({ text }) => text))];
  return itemChanges(
    "object",
    old.filter(({ gist = "" }) => !texts.has(gist)),
    now.filter(({ text }) => !gists.has(text)),
  );
}

function tableChanges(pair: SheetPair): Change[] {
  const items = (sheet: Sheet, keyOf: (table: Sheet["tables"][number]) => string) =>
    sheet.tables.map((table) => {
      const place = formatArea({ sheet: sheet.name, ...table.rect });
      return { key: keyOf(table), place, label: "Table", text: table.name };
    });
  const old = items(pair.old, (table) => (tableAfter(pair, table) ?? table).name);
  return itemChanges(
    "name",
    old,
    items(pair.now, ({ name }) => name),
  );
}

/** Validation, conditional formats, notes, merges, tables, charts and pivot tables. */
export function objectChanges(pair: SheetPair, formulas: FormulaFollower): Change[] {
  const merges = ({ merges }: Sheet) => merges.map((rect): [Rect, string] => [rect, "merged"]);
  const notes = ({ comments }: Sheet) =>
    comments.map((note): [Rect, string] => [rectAt(note), note.text.replaceAll("\r", "")]);
  return [
    ...coveringChanges(pair, formulas, "validation", validationsOf),
    ...tableChanges(pair),
    ...placedChanges(pair, "object", "Note", notes),
    ...(hasAllFormats(pair)
      ? [
          ...coveringChanges(pair, formulas, "format", conditionalFormatsOf),
          ...placedChanges(pair, "format", "Merged cells", merges),
          ...drawnChanges(pair, formulas),
        ]
      : []),
  ];
}
