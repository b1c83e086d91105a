import * as z from "zod";
import { type FileKind, type Key, KEYS, keysOf } from "./keys.ts";

type Schema = Record<string, unknown>;

const DRAFT = "http://json-schema.org/draft-07/schema#";

/**
 * The JSON Schema of one kind of file, or else of both, told apart by the keys that a project must have.
 * It asks for the plain spelling of keys and values, although PABLO itself reads more.
 */
export function configJsonSchema(kind?: FileKind): Schema {
  if (kind) return { $schema: DRAFT, title: `PABLO ${kind} configuration`, ...sectionSchema(keysOf(kind), 0) };
  const telltales = new Set(KEYS.filter(({ required }) => required).map((key) => segment(key, 0)));
  return {
    $schema: DRAFT,
    title: "PABLO configuration",
    if: { type: "object", anyOf: [...telltales].map((name) => ({ required: [name] })) },
    then: sectionSchema(keysOf("project"), 0),
    else: sectionSchema(keysOf("global"), 0),
  };
}

function segment(key: Key, depth: number): string {
  return key.name.split(".")[depth] ?? "";
}

function sectionSchema(keys: Key[], depth: number): Schema {
  const groups = [...Map.groupBy(keys, (key) => segment(key, depth))];
  const required = groups.filter(([, members]) => members.some((key) => key.required)).map(([name]) => name);
  const properties = groups.map(([name, members]) => {
    const leaf = members.find((key) => segment(key, depth + 1) === "");
    return [name, leaf ? keySchema(leaf) : sectionSchema(members, depth + 1)];
  });
  return {
    type: required.length > 0 ? "object" : ["object", "null"],
    properties: Object.fromEntries(properties),
    required,
    additionalProperties: false,
  };
}

function keySchema(key: Key): Schema {
  const { $schema: _, ...value } = z.toJSONSchema(key.type.schema, { target: "draft-7" });
  const forms: Schema[] = [value];
  if (value.type === "array") forms.push({ type: "string" });
  if (value.type === "string" && !value.enum) forms.push({ type: "number" });
  if (!key.required) forms.push({ enum: [null, ""] });
  return { description: key.description, default: key.default, ...levelSchema(key.levels ?? [], forms) };
}

function levelSchema([names, ...deeper]: NonNullable<Key["levels"]>, forms: Schema[]): Schema {
  if (!names) return { anyOf: forms };
  const properties = Object.fromEntries(names.map((name) => [name, levelSchema(deeper, forms)]));
  const map = { type: ["object", "null"], properties, additionalProperties: false };
  return names.includes("default") ? { anyOf: [map, ...forms] } : map;
}
