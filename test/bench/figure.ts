interface Target {
  readonly atLeast?: number;
  readonly atMost?: number;
  /** Printed after the numbers. With "%", the figure and the target are given as fractions. */
  readonly unit?: string;
}

function show(value: number, unit = ""): string {
  const scaled = unit === "%" ? value * 100 : value;
  const digits = scaled.toLocaleString("en-US", { maximumFractionDigits: Math.abs(scaled) < 1 ? 3 : 2 });
  return unit === "%" ? `${digits}%` : `${digits} ${unit}`.trim();
}

/** Prints a measured figure and, if it has a target, whether it meets it. */
export function printFigure(name: string, value: number, { atLeast, atMost, unit }: Target = {}): void {
  const bounds = [
    ...(atLeast === undefined ? [] : [`at least ${show(atLeast, unit)}`]),
    ...(atMost === undefined ? [] : [`at most ${show(atMost, unit)}`]),
  ];
  const met = value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
  const verdict = bounds.length > 0 ? `   ${met ? "met   " : "MISSED"} target: ${bounds.join(" and ")}` : "";
  console.log(`${name.padEnd(60)} ${show(value, unit).padStart(14)}${verdict}`);
}
