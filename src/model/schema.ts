import { uniqBy } from "es-toolkit";
import { isObject, type JsonObject } from "../base/json.ts";
import { objectsAt, textAt } from "./json.ts";
import type { ToolSpec } from "./model.ts";

const KEPT = ["description", "required", "minimum", "maximum", "minItems", "maxItems"];
/** Limits that some provider refuses as keywords. The model still reads them, in the description. */
const TOLD = [
  "default",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "pattern",
  "format",
];
const ANY_SCALAR = { type: ["string", "number", "boolean", "null"] };

/**
 * Rewrites a tool's JSON Schema in the subset that every provider accepts: an object at the root, `items` on every
 * array, one `type` a node, and `anyOf` as the only union. The tool's own schema still checks the arguments.
 */
export function portableSchema(root: JsonObject): JsonObject {
  const reduced = reduce(root, root, []);
  const variants = reduced.anyOf ? objectsAt(reduced, "anyOf") : [reduced];
  return { ...(!reduced.anyOf && reduced), ...mergeObjects(variants) };
}

export const portableTools = (tools: readonly ToolSpec[]): ToolSpec[] =>
  tools.map((tool) => ({ ...tool, parameters: portableSchema(tool.parameters) }));

function reduce(schema: unknown, root: JsonObject, open: readonly string[]): JsonObject {
  const node = isObject(schema) ? schema : {};
  const inner = (child: unknown) => reduce(child, root, open);
  const { $ref, allOf, ...rest } = node;
  if (typeof $ref === "string") {
    // A schema that contains itself cannot be written out, so it stops at the second level.
    const target = open.includes($ref) ? { type: "object" } : resolveReference($ref, root);
    return reduce({ ...target, ...rest }, root, [...open, $ref]);
  }
  if (Array.isArray(allOf)) return inner(allOf.map(inner).reduce(intersect, rest));

  const types = Array.isArray(node.type) ? node.type.map((type) => ({ ...rest, type, description: undefined })) : [];
  const variants = [...objectsAt(node, "anyOf"), ...objectsAt(node, "oneOf"), ...types].map(inner);
  if (variants.length) return described(union(variants), node, []);

  const values = "const" in node ? [node.const] : node.enum;
  const type = node.type ?? (Array.isArray(values) ? typeof values[0] : node.properties && "object");
  if (!type) return inner({ ...node, ...ANY_SCALAR });
  const kept = Object.entries(node).filter(([key, value]) => KEPT.includes(key) && !goesWithoutSaying(key, value));
  const result: JsonObject = { type, ...Object.fromEntries(kept) };
  const told = TOLD.filter((key) => key in node && !goesWithoutSaying(key, node[key]));
  const notes = told.map((key) => `${key} ${JSON.stringify(node[key])}`);

  // Gemini takes enums of strings only.
  if (Array.isArray(values) && type === "string") result.enum = values.filter((value) => typeof value === "string");
  else if (Array.isArray(values) && type !== "null") notes.push(`one of ${JSON.stringify(values)}`);
  if (type === "array") {
    const members = [...objectsAt(node, "prefixItems"), ...[node.items].flat().filter(isObject)];
    result.items = members.length ? union(members.map(inner)) : inner(ANY_SCALAR);
  }
  if (type === "object") {
    const properties = Object.entries(propertiesOf(node));
    const reduced = (name: string, child: unknown) =>
      requiredOf(node).includes(name) ? inner(child) : withoutNull(inner(child));
    result.properties = Object.fromEntries(properties.map(([name, child]) => [name, reduced(name, child)]));
    const others = node.additionalProperties;
    if (isObject(others) && Object.keys(others).length) notes.push(`any keys, each ${JSON.stringify(inner(others))}`);
  }
  return described(result, node, notes);
}

export function resolveReference(reference: string, root: JsonObject): JsonObject {
  const keys = reference.split("/").slice(1);
  return keys.reduce((node, key) => (isObject(node[key]) ? node[key] : {}), root);
}

function described(result: JsonObject, node: JsonObject, notes: readonly string[]): JsonObject {
  const description = [textAt(node, "description"), notes.length && `(${notes.join("; ")})`].filter(Boolean).join(" ");
  return description ? { ...result, description } : result;
}

/** That a text or a list must not be empty, and the bounds that zod gives every integer. */
function goesWithoutSaying(keyword: string, value: unknown): boolean {
  if (keyword === "minLength" || keyword === "minItems") return value === 1;
  return value === Number.MAX_SAFE_INTEGER || value === Number.MIN_SAFE_INTEGER;
}

/** An optional argument can be left out, so that it may also be null tells the model nothing. */
function withoutNull({ anyOf, ...rest }: JsonObject): JsonObject {
  const variants = objectsAt({ anyOf }, "anyOf").filter(({ type }) => type !== "null");
  return variants.length > 0 ? { ...union(variants), ...rest } : rest;
}

function union(variants: readonly JsonObject[]): JsonObject {
  const [only, ...others] = distinct(variants);
  if (only && !others.length) return only;
  // A nested union is flattened, unless that would lose its description.
  const flat = variants.flatMap((each) => (each.anyOf && !each.description ? objectsAt(each, "anyOf") : [each]));
  return { anyOf: distinct(flat) };
}

const distinct = (schemas: readonly JsonObject[]) => uniqBy(schemas, (schema) => JSON.stringify(schema));

const propertiesOf = (node: JsonObject) => (isObject(node.properties) ? node.properties : {});
const requiredOf = (node: JsonObject): unknown[] => (Array.isArray(node.required) ? node.required : []);

function intersect(first: JsonObject, second: JsonObject): JsonObject {
  if (second.type !== "object") return { ...second, ...first };
  const required = [...new Set([...requiredOf(first), ...requiredOf(second)])];
  return { ...second, ...first, properties: { ...propertiesOf(first), ...propertiesOf(second) }, required };
}

/** One object that admits every variant, since no provider takes a union at the root. */
function mergeObjects(variants: readonly JsonObject[]): JsonObject {
  const all = variants.map(propertiesOf);
  const names = [...new Set(all.flatMap(Object.keys))];
  const properties = names.map((name) => [name, union(all.map((each) => each[name]).filter(isObject))]);
  const required = names.filter((name) => variants.every((variant) => requiredOf(variant).includes(name)));
  return { type: "object", properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
}
