import * as z from "zod";
import { foldKey } from "./yaml_tree.ts";

/** What a key takes. */
export interface ValueType<T> {
  /** Completes "expected …". */
  label: string;
  /** Reads the text, or list of texts, that was typed. What it yields also makes the JSON Schema. */
  readonly schema: z.ZodType<T>;
  /** The words to suggest after a slip. */
  choices?: readonly string[];
}

/** Every command loads every key, and few keys are set, so a schema is built when it is first read. */
function valueType<T>(label: string, build: () => z.ZodType<T>, choices?: readonly string[]): ValueType<T> {
  let schema: z.ZodType<T> | undefined;
  return {
    label,
    choices,
    get schema(): z.ZodType<T> {
      return schema ??= build();
    },
  };
}

function fromText<T>(convert: (text: string) => unknown, schema: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess((value) => typeof value === "string" ? convert(value) : value, schema);
}

export const TEXT: ValueType<string> = valueType("text", z.string);

export function matching(pattern: RegExp, label: string): ValueType<string> {
  return valueType(label, () => z.string().regex(pattern));
}

/** A value that wraps onto a second line, or is followed by a stray word, is refused rather than kept. */
export function word(label: string): ValueType<string> {
  return matching(/^[^\s-]\S*$/, `${label}, without spaces`);
}

export const BOOLEAN: ValueType<boolean> = valueType(
  "true or false",
  () => z.stringbool({ truthy: ["true", "yes", "y", "on", "1"], falsy: ["false", "no", "n", "off", "0"] }),
);

const digitsToNumber = (text: string): unknown => /^\+?\d+(\.0)?$/.test(text) ? Number(text) : text;

export function integer(min: number, max?: number): ValueType<number> {
  return valueType(
    max === undefined ? `a whole number, ${min} or more` : `a whole number from ${min} to ${max}`,
    () => fromText(digitsToNumber, max === undefined ? z.int().min(min) : z.int().min(min).max(max)),
  );
}

export const DIVISOR_OF_60: ValueType<number> = valueType(
  "a divisor of 60",
  () => fromText(digitsToNumber, z.literal([1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30, 60])),
);

export function oneOf<const T extends string>(choices: readonly T[]): ValueType<T> {
  return valueType(
    choices.map((choice) => `"${choice}"`).join(", ").replace(/, (?!.*, )/, " or "),
    () => fromText((text) => choices.find((choice) => foldKey(choice) === foldKey(text)), z.enum(choices)),
    choices,
  );
}

/** One string stands for a list too: of its parts if there is a `separator`, else of itself. */
export function listOf<T>(item: ValueType<T>, label: string, separator?: RegExp): ValueType<T[]> {
  const toItems = (value: unknown): unknown[] => {
    const items: unknown[] = typeof value === "string" && separator ? value.split(separator) : [value].flat();
    // An empty substring or prefix would match everything.
    return items.filter((entry) => entry !== null && entry !== "");
  };
  return valueType(label, () => z.preprocess(toItems, z.array(item.schema)), item.choices);
}
