import { describe, expect, test } from "vitest";
import { resultOf } from "../support/calculated.ts";

const CELLS = {
  A1: [
    ["Town", "Units", "Open"],
    ["York", 1, true],
    [null, 2, false],
    ["Yorkton", 4, true],
    ["Leeds", 8, true],
    ["york", 16, false],
  ],
  E1: [
    ["Town", "Open", "Town", "Units", "Test"],
    ["York", true, null, ">2", "=B2>1"],
  ],
  M1: "=SEQUENCE(2)",
  G2: { value: "=York" },
  K1: [["=1/3"], ["=0.1+0.2"], ["=2/3"], ["=NA()"], ["#N/A"]],
};

/** A fraction is compared to nine digits, however small it is. */
function table(title, cases) {
  describe(title, () =>
    test.each(cases)("%s", (formula, expected) => {
      const result = resultOf(formula, CELLS);
      if (typeof expected === "number" && !Number.isInteger(expected)) expect(result / expected).toBeCloseTo(1, 8);
      else expect(result).toEqual(expected);
    }),
  );
}

const marked = (reason) => ({ uncalculated: expect.stringContaining(reason) });

table("an argument left empty takes its default, and a blank cell is 0 or no text", [
  ["=INDEX(LINEST({4;7;10;13},{1;2;3;4},,TRUE),1,2)", 1],
  ["=ROUND(INDEX(LOGEST({15;45;135},{1;2;3},,TRUE),1,2),9)", 5],
  ["=ROUND(TREND({4;7;10},{1;2;3},5,),9)", 16],
  ['=TEXTJOIN("/",,A2:A4)', "York/Yorkton"],
  ['=TEXTJOIN("/",A3,A2:A4)', "York//Yorkton"],
  ["=WORKDAY.INTL(DATE(2024,1,5),1,,DATE(2024,1,8))-DATE(2024,1,5)", 4],
  ["=SUM(SEQUENCE(,3,,2))", 9],
  ["=DDB(100,10,4,3,A3)", "#NUM!"],
  ["=MROUND(,5)", "#N/A"],
  ['=PROPER(A3)&UPPER(A3)&DEC2HEX(A3)&BIN2OCT(A3)&EXACT(A3,"")', "00TRUE"],
  ['=COUNTIF(A2:A6,"<="&A3)', 0],
]);

table("arguments are converted as Excel converts them", [
  ['=MONTH("45000")', 3],
  ['=POISSON.DIST(0,1,"true")', Math.exp(-1)],
  ['=AND("TRUE",1)', true],
  ['=FLOOR("",1/0)', "#VALUE!"],
  ['=INT(" 2024-01-10")', "#VALUE!"],
  ["=EDATE(TRUE,1)", "#VALUE!"],
  ["=EOMONTH(B2:B3,0)", "#VALUE!"],
  ["=EOMONTH(M1#,0)", "#VALUE!"],
  ["=SUM(EOMONTH(+B2:B3,0))", 62],
  ['=HARMEAN({2,"9",6})', 3],
  ['=HARMEAN(2,"6")', 3],
  ['=SUM(FREQUENCY({1,"2",3,TRUE},{5}))', 2],
  ["=VAR(A2:A4)", "#DIV/0!"],
  ['=MMULT({1,"2"},{1;1})', "#VALUE!"],
  ['=CONCAT(K1)&TEXTJOIN("",,K2)', "0.3333333333333330.3"],
]);

table("arithmetic and engineering", [
  ["=FLOOR(-1E-12,50000)+CEILING.MATH(-4.5,2,1)", -50_006],
  ["=FLOOR(0.3,0.1)", 0.3],
  ["=TRUNC(123456789,1000)", 123_456_789],
  ["=MOD(-7,3)+MOD(7,-3)*10", -18],
  ["=BITXOR(2^40,3)+BITAND(2^40+1,2^40)+BITOR(2^33,0)", 2 ** 41 + 3 + 2 ** 33],
  ['=ARABIC("CMM")', 1900],
  ["=LCM(2^31-1,2^30-1)", "#NUM!"],
  ['=CONVERT(72,"Pica","in")+CONVERT(1,"km2","ha")+CONVERT(1,"kibyte","bit")/3', 101 + 8192 / 3],
  ['=CONVERT(100.5,"C","F")', 212.9],
  ['=CONVERT(1,"kft","m")', "#N/A"],
  ['=COMPLEX(2,3,A3)&IMSUB("2+i","i")&ISTEXT(IMPRODUCT("i","i"))', "2+3i2TRUE"],
  ["=BESSELI(-10,1)+BESSELI(10,1)", 0],
]);

table("dates and finance", [
  ["=TIME(1,-30,0)", 1 / 48],
  ["=DAYS360(DATE(2020,2,29),DATE(2021,2,28))", 358],
  ["=EOMONTH(10,-3)", "#NUM!"],
  ["=ACCRINT(DATE(2020,1,1),DATE(2020,7,1),DATE(2020,3,1),0.1,1000,2,1)", (50 * 60) / 182],
  ["=ACCRINTM(DATE(2023,12,1),DATE(2024,4,1),0.1,1000,1)", (100 * 122) / 366],
  // Settled on a coupon date, with half a year of a first period of one and a half years accrued.
  [
    "=ODDFPRICE(DATE(2020,7,1),DATE(2022,7,1),DATE(2020,1,1),DATE(2021,7,1),0.1,0.05,100,1)",
    15 / 1.05 + 110 / 1.05 ** 2 - 5,
  ],
  ["=ODDFYIELD(DATE(2020,7,1),DATE(2022,7,1),DATE(2020,1,1),DATE(2021,7,1),0.1,15/1.05+110/1.05^2-5,100,1)", 0.05],
  ["=ODDLPRICE(DATE(2020,4,1),DATE(2020,10,1),DATE(2020,1,1),0.08,0.06,100,1)", 106 / 1.03 - 2],
  ["=ODDLYIELD(DATE(2020,4,1),DATE(2020,10,1),DATE(2020,1,1),0.08,106/1.03-2,100,1)", 0.06],
  ["=TBILLPRICE(DATE(2024,3,15),DATE(2025,3,16),0.05)", "#NUM!"],
  ["=TBILLEQ(DATE(2024,1,1),DATE(2024,3,31),0.04)", (365 * 0.04) / (360 - 0.04 * 90)],
  ["=MIRR({-100,0,144},0.1,0.1)", 0.2],
  ["=MIRR({-5,-3},0.1,0.2)", -1],
  ["=ABS(NPV(IRR({-900,230,200,125,200,310}),-900,230,200,125,200,310))<1E-11", true],
  ["=PMT(RATE(30,-200,1000),30,1000)+1/3", -200 + 1 / 3],
  ["=RATE(1500,-200,1000)", 0.2],
  ["=YIELDDISC(DATE(2020,3,2),DATE(2021,1,24),95,100,1)", ((5 / 95) * 365) / 328],
  ["=PRICEDISC(DATE(2020,1,1),DATE(2020,7,1),0.05,100)+RECEIVED(DATE(2020,1,1),DATE(2020,7,1),39,0.05)", 137.5],
  ["=PRICEMAT(DATE(2020,7,1),DATE(2021,7,1),DATE(2020,1,1),0.1,0.05)", 115 / 1.05 - 5],
  ["=YIELDMAT(DATE(2020,7,1),DATE(2021,7,1),DATE(2020,1,1),0.1,115/1.05-5)", 0.05],
  ["=SECOND(0.999999)", 0],
  ["=DOLLARDE(1.2,3)", 1 + 2 / 3],
  ["=CUMPRINC(0.1,2,8000,1,10,1)", "#NUM!"],
]);

table("distributions, in large numbers and far tails", [
  ["=BINOM.DIST(1500,3001,0.5,TRUE)", 0.5],
  ["=BINOM.DIST(0,1000,0.5,FALSE)", 2 ** -1000],
  ["=BINOM.DIST.RANGE(4,0.5,1,2)", 10 / 16],
  ["=NEGBINOM.DIST(1999,2000,0.5,TRUE)", 0.5],
  ["=HYPGEOM.DIST(2,300,2,2000,FALSE)", (300 * 299) / (2000 * 1999)],
  ["=F.DIST(30,200,2,FALSE)", (((3000 / 3001) ** 100 / 3001) * 100) / 30],
  ["=BINOM.INV(4000,0.25,0.5)", 1000],
  ["=POISSON.DIST(201,200,FALSE)/POISSON.DIST(200,200,FALSE)", 200 / 201],
  ["=NORM.S.INV(NORM.S.DIST(-12.5,TRUE))", -12.5],
  ["=NORM.S.DIST(1,TRUE)", 0.841344746068543],
  ["=GAMMA.INV(0.75,1,2)", 2 * Math.log(4)],
  ["=BETA.INV(0.5^100,100,1)", 0.5],
  ["=GAMMA(-0.5)", -2 * Math.sqrt(Math.PI)],
]);

table("records, ranks and lookups", [
  ['=DSUM(A1:C6,"Units",E1:E2)', 21],
  ['=DSUM(A1:C6,"Units",G1:G2)', 17],
  ["=DSUM(A1:C6,2,E1:F2)", 5],
  ["=DCOUNT(A1:C6,,H1:H2)", 3],
  ["=DGET(A1:C6,1,H1:H2)", "#NUM!"],
  ["=DSUM(A1:C6,2,I1:I2)", marked("formula for a criterion")],
  ["=RANK(K1,K1:K3)&RANK(K2,K1:K3)&RANK.AVG(K3,K1:K3,1)", "233"],
  ["=COUNTIF(K1:K5,NA())", 1],
  ['=XLOOKUP(2,{1,2,2,3},{"a","b","c","d"},,1,2)&XLOOKUP("x",{1,2},{"a","b"},,-1)', "bb"],
  ['=XMATCH("^Le",A1:A6,3)', 5],
  ["=SUM(FILTER(B2:B6,TRUE))", 31],
  ['=INDIRECT("$B$004")', 4],
  ["=ADDRESS(0,3)", "#VALUE!"],
]);

table("text", [
  [
    '=TEXTSPLIT("01-2E3;4","-",";",,,"")',
    [
      ["01", "2E3"],
      ["4", ""],
    ],
  ],
  ['=TEXTAFTER("a b","-",2,,1,"none")&TEXTBEFORE("a.b.c",".",-1)', "nonea.b"],
  ['=NUMBERVALUE("(2.000,25)",",",".")', -2000.25],
  ['=TEXT(0.75,"h a/p")&TEXT(0.75," h am/pm")&TEXT(FALSE,"@")', "6 p 6 PMFALSE"],
  ['=TEXT(-0.5,"h:mm")', "#VALUE!"],
  ['=VALUETOTEXT(1/0)&VALUETOTEXT("a",1)', '#DIV/0!"a"'],
  ['=DOLLAR(1234.567)&"."', "$1,234.57."],
  ['=MONTH(DATEVALUE("August 1"))&ISERROR(VALUE("0x1F"))&ARRAYTOTEXT(K1)', "8TRUE0.333333333333333"],
  ['=UNIQUE({"a","A","5",5},TRUE)', [["a", "5", 5]]],
  ["=CONCAT(UNIQUE(A:A,,TRUE))", "TownYorktonLeeds"],
  ["=CODE(CHAR(8))", 8],
  ['=REGEXEXTRACT("x7 y8","([a-z])(\\d)",2)', [["x", "7"]]],
  ['=REGEXREPLACE("a-1 b-2","(\\w)\\-(\\d)","$2$1",-1)&REGEXTEST("Q","q",1)', "a-1 2bTRUE"],
  ['=REGEXTEST("aaa","(a+)+$")', marked("regular expression")],
]);

table("what would never end is refused at once", [
  ["=WORKDAY(2,9E+9)", "#NUM!"],
  ["=BINOM.DIST(2,1E+10,0.3,TRUE)", "#NUM!"],
  ["=VDB(2,1,9E+9,2,9E+9)", marked("too large")],
  ["=MUNIT(9E+9)", marked("too large")],
  ["=EXPAND(1,9E+9)", marked("too large")],
]);
