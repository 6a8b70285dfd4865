import { expect, test } from "vitest";
import { z } from "zod";
import { portableSchema } from "../../src/model/schema.ts";
import { modelOn } from "./harness.ts";

const SCALAR = { anyOf: ["string", "number", "boolean", "null"].map((type) => ({ type })) };
const portable = (schema) => portableSchema(z.toJSONSchema(schema, { io: "input" }));
const field = (schema) => portable(z.object({ field: schema })).properties.field;

test("rows of cell values reach the endpoint with every type, and items on every array", async () => {
  const cells = z.array(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()]))).describe("Rows");
  const parameters = z.toJSONSchema(z.strictObject({ range: z.string(), cells: cells.optional() }));
  const { ask, requests } = await modelOn([{ text: "Done" }]);
  await ask(undefined, { tools: [{ name: "write_range", description: "Writes.", parameters }] });
  expect(requests[0].tools[0].function.parameters).toEqual({
    type: "object",
    required: ["range"],
    properties: {
      range: { type: "string" },
      cells: { type: "array", description: "Rows", items: { type: "array", items: SCALAR } },
    },
  });
});

test.each([
  ["a literal", z.literal("a"), { type: "string", enum: ["a"] }],
  ["a literal number", z.literal([1, 2]), { type: "number", description: "(one of [1,2])" }],
  ["an integer", z.int().min(1), { type: "integer", minimum: 1 }],
  [
    "limits",
    z.number().positive().default(2).describe("Depth"),
    { type: "number", description: "Depth (default 2; exclusiveMinimum 0)" },
  ],
  [
    "a nullable",
    z.string().nullable().describe("Name"),
    { anyOf: [{ type: "string" }, { type: "null" }], description: "Name" },
  ],
  ["an array of anything", z.array(z.unknown()), { type: "array", items: SCALAR }],
  [
    "a tuple",
    z.tuple([z.string(), z.number()]),
    expect.objectContaining({ items: { anyOf: SCALAR.anyOf.slice(0, 2) } }),
  ],
  [
    "a record",
    z.record(z.string(), z.number()),
    { type: "object", properties: {}, description: '(any keys, each {"type":"number"})' },
  ],
  [
    "a field named like a keyword",
    z.object({ const: z.string().optional() }),
    { type: "object", properties: { const: { type: "string" } } },
  ],
])("%s", (_, schema, expected) => {
  expect(field(schema)).toEqual(expected);
});

test("a list of types becomes a union", () => {
  const reduced = portableSchema({
    type: "object",
    properties: { a: { type: ["string", "null"], enum: ["x", null] }, optional: { type: ["number", "null"] } },
    required: ["a"],
  });
  expect(reduced.properties.a).toEqual({ anyOf: [{ type: "string", enum: ["x"] }, { type: "null" }] });
  expect(reduced.properties.optional).toEqual({ type: "number" });
});

test("references are written out, and one to itself ends", () => {
  const tree = z.object({
    get children() {
      return z.array(tree);
    },
  });
  expect(field(tree).properties.children.items).toEqual({ type: "object", properties: {} });
});

test("a union or an intersection at the root becomes one object", () => {
  const [add, drop] = [
    z.object({ action: z.literal("add"), name: z.string() }),
    z.object({ action: z.literal("drop") }),
  ];
  expect(portable(z.discriminatedUnion("action", [add, drop]))).toEqual({
    type: "object",
    properties: {
      action: { anyOf: ["add", "drop"].map((name) => ({ type: "string", enum: [name] })) },
      name: { type: "string" },
    },
    required: ["action"],
  });
  const both = {
    allOf: [z.object({ a: z.string() }), z.object({ b: z.string() })].map((each) => z.toJSONSchema(each)),
  };
  expect(portableSchema(both)).toEqual({
    type: "object",
    properties: { a: { type: "string" }, b: { type: "string" } },
    required: ["a", "b"],
  });
});
