import { withAnd } from "../../../base/wording.ts";
import { sameName } from "../../../formula/address.ts";
import { WHOLE_SHEET } from "../../../formula/rect.ts";
import type { SetName } from "../../../workbook/edits/workbook.ts";
import type { DefinedName, Snapshot, Unread } from "../../../workbook/snapshot.ts";
import type { ListedSheet } from "../catalogue.ts";
import { failedWith, unlessRefused } from "../failure.ts";
import type { Queue } from "../link.ts";
import { callsForeignFunction, withEnglishSeparators, withLocalSeparators } from "../local-syntax.ts";
import type { LastAnswers } from "../outline.ts";
import type { Queries } from "../queries.ts";
import { asFormula } from "../vocabulary.ts";
import type { Writer } from "../writer.ts";
import { printNameSetter } from "./page.ts";

/** Hidden names that Excel makes for newer functions and their parameters. They all look broken. */
const INTERNAL_NAME = /^_xl(fn|pm|eta|ws)\./i;
const UNTRANSLATED = "which Excel gives in its own language, so that only what they come to now is known";

/** The names that were read as their present range or value. Writing one back would lose its formula. */
const standIns = new WeakSet<DefinedName>();

function queueNames(names: Excel.NamedItemCollection, scope: "Workbook" | "Worksheet"): () => DefinedName[] {
  names.load("items/name,items/formula,items/visible,items/scope");
  return () =>
    names.items
      .filter((item) => item.scope === scope && !INTERNAL_NAME.test(item.name))
      .map(({ name, formula, visible }) => ({ name, formula: asFormula(formula), ...(!visible && { hidden: true }) }));
}

const queueHasDecimalComma: Queue<boolean> = ({ workbook: { application } }) => {
  application.load("decimalSeparator");
  return () => application.decimalSeparator === ",";
};

const namesFor = (workbook: Excel.Workbook, sheet: string | undefined) =>
  sheet === undefined ? workbook.names : workbook.worksheets.getItem(sheet).names;

async function standInFor(questions: Queries, defined: DefinedName): Promise<DefinedName> {
  const { name, sheet } = defined;
  const question = questions.askBook(({ workbook }) => {
    const item = namesFor(workbook, sheet).getItem(name).load("value");
    const range = item.getRangeOrNullObject().load("address");
    return () => {
      if (!range.isNullObject) return `=${range.address.replace(/([A-Z]+|\d+)(?=[^!]*$)/g, "$$$1")}`;
      return typeof item.value === "number" ? `=${item.value}` : undefined;
    };
  }, `name ${sheet}!${name}`);
  const standIn = { ...defined, formula: (await unlessRefused(question)) ?? defined.formula };
  standIns.add(standIn);
  return standIn;
}

/** In English, which desktop Excel in another language does not give. */
export async function readNames(questions: Queries, listed: Promise<readonly ListedSheet[]>, last: LastAnswers) {
  async function orLast<Answer>(key: string, question: Promise<Answer>): Promise<Answer | undefined> {
    last.set(key, (await unlessRefused(question)) ?? last.get(key));
    return last.get(key) as Answer | undefined;
  }
  const askLocal = async () => questions.askEach(await listed, "names", ({ names }) => queueNames(names, "Worksheet"));
  const [sheets, global, local, hasDecimalComma] = await Promise.all([
    listed,
    orLast(
      "global names",
      questions.askBook(({ workbook }) => queueNames(workbook.names, "Workbook"), "names"),
    ),
    orLast("local names", askLocal()),
    orLast("decimal comma", questions.askBook(queueHasDecimalComma, "decimal comma")),
  ]);
  const given = [
    ...(global ?? []),
    ...sheets.flatMap(({ id, name: sheet }) => (local?.get(id) ?? []).map((defined) => ({ ...defined, sheet }))),
  ];
  const mayBeForeign = hasDecimalComma || !Office.context.displayLanguage.startsWith("en");
  const isDefined = (called: string) => given.some(({ name }) => sameName(name, called));
  const names = await Promise.all(
    given.map((defined) => {
      if (mayBeForeign && callsForeignFunction(defined.formula, isDefined)) return standInFor(questions, defined);
      return hasDecimalComma ? { ...defined, formula: withEnglishSeparators(defined.formula) } : defined;
    }),
  );
  const untranslated = names.filter((defined) => standIns.has(defined)).map(({ name }) => name);
  return { names, untranslated, isWhole: global !== undefined && local !== undefined };
}

export function untranslatedEntries(names: readonly string[], sheet: string): Unread[] {
  const reason = `the formulas of the names ${withAnd(names)}, ${UNTRANSLATED}`;
  return names.length > 0 ? [{ area: { sheet, ...WHOLE_SHEET }, reason, what: "names" }] : [];
}

export const isUntranslated = ({ reason }: Unread): boolean => reason.endsWith(UNTRANSLATED);

export function isStandIn({ names }: Snapshot, { name, sheet }: SetName): boolean {
  return names.some((other) => standIns.has(other) && sameName(other.name, name) && other.sheet === sheet);
}

export async function setName(writer: Writer, edit: SetName, known: Snapshot): Promise<void> {
  // Only an inverse asks for this, and Excel has kept the name's own formula up to date.
  if (isStandIn(known, edit)) return;
  const { name, sheet, definition } = edit;
  const held = await writer.questions.askBook(({ workbook }) => {
    const found = namesFor(workbook, sheet).getItemOrNullObject(name).load("scope,visible");
    // Asked for a name in one scope, Excel may answer with its namesake in the other.
    return () => (!found.isNullObject && (found.scope === "Worksheet") === (sheet !== undefined) ? found : undefined);
  });
  const setByLayout = printNameSetter(edit, held !== undefined);
  if (setByLayout) return writer.step(`define the name ${name}`, setByLayout);
  const write = (formula: string | undefined) =>
    writer.onWorkbook(`${definition ? "define" : "delete"} the name ${name}`, (workbook) => {
      const names = namesFor(workbook, sheet);
      if (formula === undefined) return held && names.getItem(name).delete();
      const item = held ? names.getItem(name) : names.add(name, formula);
      if (held) item.formula = formula;
      // Excel refuses to set it on a name that is an error.
      if ((held?.visible ?? true) === Boolean(definition?.hidden)) item.visible = !definition?.hidden;
    });
  const formula = definition?.formula;
  await write(formula).catch(async (error) => {
    const mayWantLocal = formula && withLocalSeparators(formula) !== formula && failedWith(error, "InvalidArgument");
    if (!mayWantLocal || !(await writer.questions.askBook(queueHasDecimalComma))) throw error;
    await write(withLocalSeparators(formula));
  });
}
