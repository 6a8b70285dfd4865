import type { Implementation } from "../../formulas/operand.ts";
import { finite, NOT_AVAILABLE } from "../../values/coercion.ts";

// The library's table lacks some of Excel's units, has others, and gives several the wrong size.

const [INCH, POUND, GALLON, UK_GALLON, GRAVITY] = [0.0254, 453.59237, 3.785411784e-3, 4.54609e-3, 9.80665];
const [FOOT, SURVEY_FOOT, POUND_FORCE] = [12 * INCH, 1200 / 3937, (POUND / 1000) * GRAVITY];
const HORSEPOWER = 550 * FOOT * POUND_FORCE;

/** Sizes by spelling. A star marks those that take a prefix. */
type Sizes = Readonly<Record<string, number>>;

/** Those that may also be squared and cubed. */
const LENGTHS: Sizes = {
  "m*": 1,
  "ang*": 1e-10,
  in: INCH,
  ft: FOOT,
  yd: 3 * FOOT,
  mi: 5280 * FOOT,
  Nmi: 1852,
  ly: 9.46073047258e15,
  "Pica Picapt": INCH / 72,
};

const QUANTITIES: Readonly<Record<string, Sizes>> = {
  mass: {
    "g*": 1,
    "u*": 1.660538782e-24,
    sg: (POUND * GRAVITY) / FOOT,
    lbm: POUND,
    ozm: POUND / 16,
    grain: POUND / 7000,
    stone: 14 * POUND,
    "cwt shweight": 100 * POUND,
    "uk_cwt lcwt hweight": 112 * POUND,
    ton: 2000 * POUND,
    "uk_ton LTON brton": 2240 * POUND,
  },
  length: {
    ...LENGTHS,
    "ly*": 9.46073047258e15,
    "parsec* pc*": 3.08567758128155e16,
    ell: 45 * INCH,
    pica: INCH / 6,
    survey_mi: 5280 * SURVEY_FOOT,
  },
  area: { "ar*": 100, ha: 1e4, Morgen: 2500, uk_acre: 43_560 * FOOT ** 2, us_acre: 43_560 * SURVEY_FOOT ** 2 },
  volume: {
    "l* L* lt*": 1e-3,
    tsp: GALLON / 768,
    tspm: 5e-6,
    tbs: GALLON / 256,
    oz: GALLON / 128,
    cup: GALLON / 16,
    "pt us_pt": GALLON / 8,
    qt: GALLON / 4,
    gal: GALLON,
    barrel: 42 * GALLON,
    "uk_pt*": UK_GALLON / 8,
    uk_qt: UK_GALLON / 4,
    uk_gal: UK_GALLON,
    bushel: 2150.42 * INCH ** 3,
    "GRT regton": 100 * FOOT ** 3,
    MTON: 40 * FOOT ** 3,
  },
  time: { "s* sec*": 1, "mn min": 60, hr: 3600, "d day": 86_400, yr: 365.25 * 86_400 },
  speed: {
    "m/s* m/sec*": 1,
    "m/h* m/hr*": 1 / 3600,
    "mph*": (5280 * FOOT) / 3600,
    kn: 1852 / 3600,
    admkn: (6080 * FOOT) / 3600,
  },
  force: { "N*": 1, "dyn* dy*": 1e-5, lbf: POUND_FORCE, "pond*": GRAVITY / 1000 },
  pressure: { "Pa* p*": 1, "atm* at*": 101_325, "mmHg*": 133.322, psi: POUND_FORCE / INCH ** 2, Torr: 101_325 / 760 },
  energy: {
    "J*": 1,
    "e*": 1e-7,
    "c*": 4.184,
    "cal*": 4.1868,
    "eV* ev*": 1.602176487e-19,
    "Wh* wh*": 3600,
    "HPh hh": 3600 * HORSEPOWER,
    flb: FOOT * POUND_FORCE,
    "BTU btu": 1055.05585262,
  },
  power: { "W* w*": 1, "HP h": HORSEPOWER, PS: 75 * GRAVITY },
  magnetism: { "T*": 1, "ga*": 1e-4 },
  information: { "bit*": 1, "byte*": 8 },
  temperature: { "K* kel* C cel": 1, "F fah Rank": 5 / 9, Reau: 1.25 },
};
/** Where a scale has its zero, in kelvin. */
const ZEROS: Sizes = { C: 273.15, cel: 273.15, Reau: 273.15, F: (459.67 * 5) / 9, fah: (459.67 * 5) / 9 };

const DECIMAL_PREFIXES: Sizes = {
  Y: 24,
  Z: 21,
  E: 18,
  P: 15,
  T: 12,
  G: 9,
  M: 6,
  k: 3,
  h: 2,
  da: 1,
  e: 1,
  d: -1,
  c: -2,
  m: -3,
  u: -6,
  n: -9,
  p: -12,
  f: -15,
  a: -18,
  z: -21,
  y: -24,
};
const BINARY_PREFIXES = ["ki", "Mi", "Gi", "Ti", "Pi", "Ei", "Zi", "Yi"];

const plain = new Map<string, { readonly quantity: string; readonly size: number }>();
const prefixed: typeof plain = new Map();

function define(quantity: string, sizes: Sizes, power = 1, suffix = ""): void {
  for (const [spellings, size] of Object.entries(sizes)) {
    for (const spelling of spellings.split(" ")) {
      const name = spelling.replace("*", "") + suffix;
      plain.set(name, { quantity, size: size ** power });
      if (!spelling.endsWith("*")) continue;
      for (const [prefix, exponent] of Object.entries(DECIMAL_PREFIXES))
        prefixed.set(prefix + name, { quantity, size: (size * 10 ** exponent) ** power });
      for (const [index, prefix] of quantity === "information" ? BINARY_PREFIXES.entries() : [])
        prefixed.set(prefix + name, { quantity, size: size * 1024 ** (index + 1) });
    }
  }
}

for (const [quantity, sizes] of Object.entries(QUANTITIES)) define(quantity, sizes);
for (const suffix of ["2", "^2"]) define("area", LENGTHS, 2, suffix);
for (const suffix of ["3", "^3"]) define("volume", LENGTHS, 3, suffix);

export const convert: Implementation = ([number, ...given]) => {
  const names = given.map(String);
  const [from, to] = names.map((name) => plain.get(name) ?? prefixed.get(name));
  if (!from || from.quantity !== to?.quantity) return NOT_AVAILABLE;
  const [start = 0, end = 0] = names.map((name) => ZEROS[name]);
  return finite((Number(number) * from.size + (start - end)) / to.size);
};
