import { isObject, type JsonObject } from "../base/json.ts";

/** The value at a dotted path, for replies whose shape varies with the provider. */
export function at(value: unknown, path: string): unknown {
  return path.split(".").reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
}

export function textAt(value: unknown, path: string): string {
  const found = at(value, path);
  return typeof found === "string" ? found : "";
}

/** The first of the paths that holds a number, or a number written as text, of zero or more. */
export function amountAt(value: unknown, ...paths: string[]): number | undefined {
  return paths
    .map((path) => at(value, path))
    .map((found) => (typeof found === "number" || (typeof found === "string" && found) ? Number(found) : Number.NaN))
    .find((amount) => Number.isFinite(amount) && amount >= 0);
}

export function flagAt(value: unknown, path: string): boolean | undefined {
  const found = at(value, path);
  return typeof found === "boolean" ? found : undefined;
}

/** Undefined where there is no list. */
export function includesAt(value: unknown, path: string, item: string): boolean | undefined {
  const found = at(value, path);
  return Array.isArray(found) ? found.includes(item) : undefined;
}

export function objectsAt(value: unknown, path: string): JsonObject[] {
  const found = at(value, path);
  return Array.isArray(found) ? found.filter(isObject) : [];
}
