import { anywhere } from "./figure-words.ts";

/** A unit is so many of the smallest of its kind. */
export interface Unit {
  readonly name: string;
  readonly kind: string;
  readonly size: number;
}

const PER = "per_ a_ each_ / /_ pro_ je_ im_ par_ por_ al_ ao_";
const per = (nouns: string) => PER.split(" ").flatMap((word) => nouns.split(" ").map((noun) => word + noun));
const test = (words: string, nouns = "") => anywhere([words, ...(nouns ? per(nouns) : [])].join(" "));

const PERIODS: readonly (readonly [Unit, RegExp])[] = [
  [
    { name: "year", kind: "period", size: 12 },
    test(
      "annual annually yearly p.a. jährlich* jahres* annuel* anual* annuo annua jaarlijks* roczn* 年薪 每年 年额 年額 年利 年率",
      "year yr annum jahr an année año anno ano jaar",
    ),
  ],
  [
    { name: "month", kind: "period", size: 1 },
    test(
      "monthly pcm monatlich* monats* mensuel* mensual* mensile mensal maandelijks* miesięczn* 月薪 每月 月额 月額 月利",
      "month mo monat mois mes mese mês maand",
    ),
  ],
  [
    { name: "week", kind: "period", size: 12 / 52 },
    test("weekly wöchentlich* hebdo* semanal* settimanale 每周", "week wk woche semaine semana settimana"),
  ],
];

const MEASURES: readonly (readonly [Unit, string])[] = [
  [{ name: "gram", kind: "mass", size: 1 }, "g gram grams gramm gramme grammes gramos grammi 克"],
  [{ name: "kilogram", kind: "mass", size: 1e3 }, "kg kilo kilos kilogram* 千克 公斤"],
  [{ name: "tonne", kind: "mass", size: 1e6 }, "tonne tonnes tonnen tonelada* 吨"],
  [{ name: "millilitre", kind: "volume", size: 1 }, "ml"],
  [{ name: "litre", kind: "volume", size: 1e3 }, "l litre litres liter liters litro litros"],
  [{ name: "minute", kind: "time", size: 1 }, "mins minute minutes minuten minuto minutos minuti 分钟"],
  [
    { name: "hour", kind: "time", size: 60 },
    "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore 小时",
  ],
  [{ name: "watt-hour", kind: "energy", size: 1 }, "wh"],
  [{ name: "kilowatt-hour", kind: "energy", size: 1e3 }, "kwh"],
  [{ name: "megawatt-hour", kind: "energy", size: 1e6 }, "mwh"],
];
const HOURLY = "hourly stundensatz stundenlohn horaire 时薪 時給";
const AMOUNTS = MEASURES.map(([unit, words]) => [unit, test(words)] as const);
const RATES = MEASURES.map(([unit, words]) => [unit, test(unit.name === "hour" ? HOURLY : "", words)] as const);

function onlyIn(units: readonly (readonly [Unit, RegExp])[], label: string): Unit | undefined {
  const [found, other] = units.filter(([, pattern]) => pattern.test(label));
  return other ? undefined : found?.[0];
}

/** The period that a label gives its amount or rate for, as in "Rent per month". */
export const periodIn = (label: string): Unit | undefined => onlyIn(PERIODS, label);

export const [YEAR, MONTH] = PERIODS.map(([unit]) => unit);

/** What a price is for one of, as in "€/kg". */
export const pricedIn = (label: string): Unit | undefined => onlyIn(RATES, label);

/** What a quantity is counted in, as in "Weight (g)". */
export const countedIn = (label: string): Unit | undefined => (pricedIn(label) ? undefined : onlyIn(AMOUNTS, label));
