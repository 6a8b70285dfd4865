import { escapeRegExp } from "es-toolkit";

/** Letters of the scripts that put spaces between words. In the others a word or a number may start anywhere. */
export const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]`;

/** Words apart by spaces, with `_` for a space within one and `*` for any ending. */
function anyOf(words: string): string {
  const each = words.trim().split(/\s+/);
  const patterns = each
    .sort((a, b) => b.length - a.length)
    .map((word) => escapeRegExp(word).replaceAll("_", " ").replaceAll("\\*", `${LETTER}*`));
  return `(?:${patterns.join("|")})`;
}

const EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`;
export const anywhere = (words: string) => new RegExp(`${EDGE}${anyOf(words)}${EDGE}`, "iu");
const atEnd = (words: string) => new RegExp(`${EDGE}${anyOf(words)}\\s*$`, "iu");
const atStart = (words: string) => new RegExp(`^\\s*${anyOf(words)}${EDGE}`, "iu");

/** A word may have two meanings: a "billion" is 1e12 in French, and "mil" is short for a million in English. */
const SCALES: readonly (readonly [number, string])[] = [
  [1e-4, "bp bps basis_point* basispunkt* points_de_base"],
  [0.01, "% ％ percent per_cent pct pp ppt pts percentage_point* prozent* pour_cent por_ciento por_cento procent*"],
  [1e3, "k thousand* tsd tausend* teur t€ keur kusd kgbp kchf tchf mille millier* mil miles mila migliaia milhares"],
  [1e3, "duizend* tys tysi* tkr tsek ksek tusen* tusind* tis тыс* 千 천"],
  [1e4, "万 萬 만"],
  [1e5, "lakh* lac lacs"],
  [1e6, "m mm mn mil mill mio mln million* millón millones milion* milhão milhões mi miljoen* miljon* meur musd mkr"],
  [1e6, "msek млн миллион* 百万 百萬 백만"],
  [1e7, "cr crore* 千万"],
  [1e8, "亿 億 억"],
  [
    1e9,
    "b bn bln billion* mrd md mds mld mdkr milliard* miliard* miljard* mil_millones bi bilhão bilhões млрд 十亿 十億",
  ],
  [1e12, "tn trn trillion* billion billionen bio billón billones 兆 万亿 조"],
];
const SCALE_TESTS = SCALES.map(([scale, words]) => [scale, new RegExp(`^${anyOf(words)}$`, "iu")] as const);
export const SCALE = anyOf(SCALES.map(([, words]) => words).join(" "));
export const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|${anyOf("USD EUR GBP CHF JPY CNY INR CAD AUD SEK NOK DKK PLN BRL Rs Rs. kr zł Kč 元 円 원")})`;

export const scalesOf = (word: string): number[] =>
  SCALE_TESTS.flatMap(([scale, test]) => (test.test(word) ? scale : []));

const UNIT = new RegExp(
  String.raw`(?<![\d.,] ?|${LETTER})(?<lead>${CURRENCY} ?|\(|in )?['’]?(?<word>${SCALE}|000s?)(?<tail> ?${CURRENCY})?(?!${LETTER}|\d)`,
  "giu",
);

/** The units that a heading declares, as in "USD m", "in Tsd. €" or "£'000". A letter or two alone may be anything. */
export const unitsIn = (heading: string): number[] =>
  [...heading.matchAll(UNIT)].flatMap(({ groups: { lead, word = "", tail } = {} }) => {
    if (!lead && !tail && /^[a-z]{1,2}$/i.test(word) && !/^[bm]n$/i.test(word)) return [];
    return word.startsWith("000") ? 1e3 : scalesOf(word).filter((scale) => scale > 1);
  });

const MONTH_NAMES = "en de fr es it pt nl pl sv da nb fi cs tr ru".split(" ").flatMap((locale) =>
  (["long", "short"] as const).flatMap((month) => {
    const format = new Intl.DateTimeFormat(locale, { month, day: "numeric" });
    return Array.from({ length: 12 }, (_, index) => {
      const name = format.formatToParts(new Date(2001, index, 15)).find(({ type }) => type === "month")?.value ?? "";
      return [name.replace(".", "").toLowerCase(), index + 1] as const;
    });
  }),
);
/** Where two languages share a name, the earlier has it. */
const MONTHS = new Map(MONTH_NAMES.filter(([name]) => /\p{L}{3}/u.test(name)).reverse());
const MONTH = [...MONTHS.keys()].join(" ");

/** From 1 to 12, for a month's name in lower case. */
export const monthOf = (word: string): number | undefined => MONTHS.get(word);

/** From two to twelve, a language a line. */
const COUNTS = [
  "two three four five six seven eight nine ten eleven twelve",
  "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
  "deux trois quatre cinq six sept huit neuf dix onze douze",
  "dos tres cuatro cinco seis siete ocho nueve diez once doce",
  "due tre quattro cinque sei sette otto nove dieci undici dodici",
  "dois três quatro cinco seis sete oito nove dez onze doze",
  "twee drie vier vijf zes zeven acht negen tien elf twaalf",
  "二 三 四 五 六 七 八 九 十",
].map((line) => line.split(" "));

/** The small numbers that a word in lower case may spell. */
export const countsSpelledBy = (word: string): number[] =>
  COUNTS.flatMap((line) => (line.includes(word) ? line.indexOf(word) + 2 : []));

const ROLES = {
  /** Before a number that names something, as in "year 3". */
  namesNext: atEnd(`${MONTH} year years month months quarter period week weeks day row rows column step phase tier case
    scenario option version no. # № FY jahr monat woche kw zeile année mois semaine ligne año mes semana fila anno mese
    riga ano mês linha jaar maand rij rok år vecka rad 第`),
  /** After the number of a day, a month or a place in a list. */
  namesPrevious: atStart(`${MONTH} ${MONTH.replace(/\S+/g, "de_$& ._$&")} 月 日 年 号 월 일 년 º ª`),
  approximate: anywhere(`about around roughly approx* nearly almost some ~ ≈ rund etwa ca circa knapp fast environ près
    presque unos unas aprox* casi cerca quasi ongeveer około cirka ungefär около 约 約 およそ`),
  /** Before a figure that a value is only compared with. */
  bound: atEnd(`above below over under than least most exceed* passes within up_to < > ≥ ≤ über unter als mindestens
    plus_de moins_de más_de menos_de oltre mais_de boven onder ponad över 超过`),
  otherCase: anywhere(`would could might if unless suppose to_see wäre* würde* wenn falls_sie si serait sería sarebbe
    seria zou gdyby jeśli skulle если 如果 若 なら 場合`),
  instruction: atStart("enter set try type put change switch use"),
  /** Asks for a typed number in place of a formula. */
  overriding:
    /\b(?:hard-?cod|overrid|freez|festschreib|einfrier|figer)|\b(?:fix|lock|pin)\b.*\bat\b|\b(?:as|with|to|into) (?:\w+ )?values\b(?! (?:from|in|of|for)\b)|\b(?:feste?n? werte?|valeurs? fixes?|valor(?:es)? fijos?)/i,
  forbidding:
    /n['’]t\b|\b(?:not|no|never|without|avoid|remove|instead of|rather than|nicht|keine?n?|ohne|pas|sans|sin)\b/i,
  whatIf: anywhere("at with under when case scenario stress* bei mit avec à con com met przy vid при 时"),
  past: anywhere(`was were had held showed from before previous* earlier old former* original* instead replac* remov*
    delet* war waren vorher bisher* zuvor statt alte* était avant auparavant ancien* era antes anterior prima eerder
    było wcześniej tidigare был* 原 之前 以前 から`),
  /** Puts a figure in a time that no snapshot may reach. "Before tax" does not. */
  history: new RegExp(
    `${anywhere("previously originally formerly vorher zuvor auparavant").source}|${EDGE}before\\W*$`,
    "iu",
  ),
  /** Before the size of a change. */
  by: atEnd("by up down um met med"),
  /** Before the value that something is to have. */
  becomes:
    atEnd(`to now is are be = : auf jetzt ist sind beträgt à a est sont ahora es son ora è para é naar na till til на
    为 是 到 至 は`),
  raises: anywhere(`up raise* rais* rise* increas* higher uplift markup surcharge erhöh* steig* aufschlag zuschlag
    augment* hausse majoration aument* sube* subir subida recargo verhog* stijg* podnie* podwyż* höj* повыс* увелич* 涨 上调 提高 値上げ`),
  lowers: anywhere(`down cut* lower reduc* decreas* discount discounts markdown off senk* kürz* rabatt* nachlass skonto
    baiss* remise rédu* baja* descuento* rebaj* sconto ridu* desconto* korting verlag* obniż* rabat sänk* сниз* скидк*
    降 折扣 値下げ 値引`),
  /** Names a figure that holds all the periods so far. */
  running: anywhere(`cumul* running_total running_balance running_sum ytd to_date kumul* laufende_summe aufgelaufen*
    acumul* progressiv* narastając* ackumul* нарастающ* 累计 累計`),
  opening: anywhere("opening initial* beginning anfang* start* ouverture inicial* iniziale 期初 期首"),
  balance: anywhere("balance saldo solde bestand kontostand kassenbestand остаток 余额 結餘 结余 残高"),
  /** Between the two units of a rate, the one above the line first. */
  per: atEnd("per pro par por je pour für for"),
  /** Between the two units of a rate, the one that is converted first. */
  into: atEnd("to → -> nach vers"),
  during: atStart("in for im für en pour nel em w i в"),
  /** Reports that what was there was changed. */
  changed:
    anywhere(`changed updated corrected replaced repaired restored rewrote rewritten i_fixed have_fixed also_fixed
    is_fixed are_fixed i_set also_set geändert aktualisiert korrigiert ersetzt modifié* corrigé* remplacé* mis_à_jour
    mise_à_jour cambiado* actualizado* corregido* modificat* aggiornat* alterad* atualizad* corrigid* gewijzigd aangepast
    zmienion* ändrat изменен* 已改 已修 已更新 変更しました 修正しました`),
  added:
    anywhere(`added inserted ergänzt eingefügt eingetragen hinzugefügt ajouté* añadido* agregado* aggiunt* adicionad*
    toegevoegd dodan* добавлен* 已添加 追加しました`),
  offer:
    anywhere(`can will want like shall should next later kann können möchte* soll* peu* pouve* souhait* pued* quier*
    posso può pode* kan kunt 可以 如需 できます`),
  chart:
    anywhere(`chart charts graph graphs diagramm* säulendiagramm liniendiagramm balkendiagramm kreisdiagramm graphique*
    gráfico* gráfica* grafico grafiek wykres* диаграмм* 图表 柱状图 折线图 饼图 グラフ`),
  dropDown: anywhere(`dropdown* drop-down* data_validation auswahlliste liste_déroulante desplegable* menu_a_tendina
    lista_suspensa keuzelijst 下拉 プルダウン ドロップダウン`),
  frozen: anywhere("froze frozen_header* header_is_frozen header_row_is_frozen frozen_panes 冻结窗格"),
  conditionalFormat:
    anywhere(`conditional_format* bedingte_formatierung mise_en_forme_conditionnelle formato_condicional
    formattazione_condizionale formatação_condicional voorwaardelijke_opmaak 条件格式 条件付き書式`),
  /** Says that a thing is not so, or is not to be done. */
  denial: anywhere(`no not never without ignor* exclud* except cannot don didn doesn isn wasn haven hasn couldn won
    unchanged nicht kein* ohne unverändert pas sans aucun* inchang* sin ningún non senza não sem geen niet zonder nie bez
    inte ingen ikke utan не без 不 没 未 ない せん`),
  saving: anywhere("save* saving* cheaper spar* erspar* économi* ahorr* risparm* poupa* bespa* oszczęd* 节省 節約"),
  /** All that stands between the two ends of a change. */
  to: new RegExp(`^\\s*${anyOf("to → -> auf à a naar do till til para до 到 至 から")}\\s*$`, "iu"),
  /** Says that the steps named are not all there are. */
  partly: anywhere("main* most* largest biggest includ* partly allem darunter surtout dont principal* 主"),
  /** Stands for a minus sign. */
  negative:
    anywhere(`loss* lose* lost negativ* minus deficit shortfall gap outflow* burn* overdra* owe* fall* fell drop*
    down declin* decreas* reduc* cut* save* less lower fewer under over below short* behind adverse unfavo* worse
    verlust* fehl* weniger unter sink* rückgang perte* déficit moins baisse recul* écart pérdida* menos cae* baja* perdit*
    meno calo prejuízo queda verlies tekort minder strat* mniej spad* förlust* underskott lägre убыт* 亏 下降 减 赤字 損 減`),
  /** Amounts that are written with either sign. */
  outgoing:
    anywhere(`cost* expens* spend* spent capex opex cogs tax taxes interest pay* paid repay* depreciation amorti*
    invest* outlay purchas* price debt dividend* fee fees rent salar* wage* discount* refund* churn* withdraw* kosten
    aufw* ausgabe* steuer* zins* tilgung abschreib* coût* charge* dépense* impôt* gasto* impuesto* spes* custo* despesa*
    koszt* расход* 成本 费 費 支出`),
  /** Makes the word after it a qualifier, as in "after tax". */
  qualifier: new RegExp(
    `${EDGE}${anyOf("after before pre post net_of excl* incl* nach vor après avant hors")}[ -]\\S+`,
    "giu",
  ),
  /** Joins two clauses. */
  and: anywhere("and but while whereas so und aber et mais y pero e ed en i och og и"),
};

export const reads = (role: Exclude<keyof typeof ROLES, "qualifier">, text: string): boolean => ROLES[role].test(text);

export const isOutgoing = (text: string): boolean => reads("outgoing", text.replace(ROLES.qualifier, ""));

export const CLAUSE_BREAK = new RegExp(`[,;，、]|${ROLES.and.source}`, "iu");

export const MINUS = new RegExp(` ${anyOf("- − – minus less moins menos meno")} `, "iu");
