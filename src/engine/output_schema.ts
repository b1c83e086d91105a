import { Ajv } from "ajv";
import formats from "ajv-formats";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import { summaryOf } from "../platform/errors.ts";
import { parseJson } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { readOptionFile } from "./read_option_file.ts";
import { SetupError } from "./setup_error.ts";

export interface OutputSchema {
  text: string;
  /** The JSON in an answer, without a code fence around it, or what is wrong with it. */
  check(answer: string): { json: string } | { problem: string };
}

/** Compiles the schema at once, so that a mistake in it costs no model call. References stay inside the file. */
export function loadOutputSchema(host: Host, path: string): OutputSchema {
  return compileOutputSchema(readOptionFile(host, "the schema", path), path);
}

export function compileOutputSchema(text: string, name: string): OutputSchema {
  try {
    const schema = JSON.parse(text);
    if (schema === null || Array.isArray(schema) || schema.$async) throw new Error("it is not a JSON Schema");
    const draft = String(schema.$schema);
    const Validator = draft.includes("draft-07") ? Ajv : draft.includes("2019-09") ? Ajv2019 : Ajv2020;
    const ajv = new Validator({ strict: false, allErrors: true, logger: false });
    formats.default(ajv);
    const validate = ajv.compile(schema);
    return {
      text,
      check(answer: string): ReturnType<OutputSchema["check"]> {
        const json = answer.trim().replace(/^```(?:json)?\n(.*)\n```$/s, "$1");
        const value = parseJson(json);
        if (value === undefined) return { problem: "it is not JSON" };
        return validate(value) ? { json } : { problem: summaryOf(ajv.errorsText(validate.errors, { dataVar: "$" })) };
      },
    };
  } catch (error) {
    throw new SetupError("invalid_configuration", `Cannot use the schema "${name}": ${summaryOf(error)}`);
  }
}
