import { readFileSync } from "node:fs";
import { join } from "node:path";
import { audit } from "../../src/checks/audit.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { areasOverlap, parseArea } from "../../src/formula/address.ts";
import { sizeOf } from "../../src/formula/rect.ts";
import { printFigure } from "./figure.ts";

/** A finding of more cells than this points at no fault in particular. */
const MOST_CELLS = 200;

const areasOf = ({ cells }) => [cells].flat().flatMap((address) => parseArea(address) ?? []);
const overlap = (a, b) => areasOf(a).some((one) => areasOf(b).some((other) => areasOverlap(one, other)));
const finds = (finding, fault) =>
  areasOf(finding).reduce((size, area) => size + sizeOf(area), 0) <= MOST_CELLS && overlap(finding, fault);

/** Prints totals only, so that the rules cannot be fitted to single faults. */
export async function run(dataFolder) {
  const models = Object.entries(JSON.parse(readFileSync(join(dataFolder, "faults.json"), "utf8")));
  const [known, raised] = [[], []];
  for (const [file, { faults, sound }] of models.filter(([, model]) => model.read_in_full)) {
    const report = audit(await readWorkbook(readFileSync(join(dataFolder, file)), file));
    const findings = report.findings.filter(({ severity }) => severity !== "note");
    for (const fault of faults) known.push({ ...fault, isFound: findings.some((finding) => finds(finding, fault)) });
    for (const finding of findings) {
      const isHarmful =
        finding.fix !== undefined && sound.some((cells) => cells.harmful_fix && overlap(finding, cells));
      raised.push({ isRight: faults.some((fault) => finds(finding, fault)), isHarmful });
    }
  }
  const printShare = (name, items, key) => {
    const count = items.filter((item) => item[key]).length;
    printFigure(`${name}, ${count} of ${items.length}`, count / items.length, { unit: "%" });
  };
  const material = known.filter((fault) => fault.material);
  printShare("Faults found", known, "isFound");
  printShare("Material faults found", material, "isFound");
  printShare("Errors and warnings that are on a fault", raised, "isRight");
  printFigure("Harmful fixes", raised.filter(({ isHarmful }) => isHarmful).length);
}
