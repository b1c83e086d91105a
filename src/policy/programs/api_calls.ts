import { parseJson } from "../../platform/files.ts";
import { deny, denyForm } from "../denial.ts";
import { checkRead } from "../paths.ts";
import { isKnown, mayBeOption, NAME, NUMBER, shown } from "../unknown.ts";
import { has, valuesOf } from "./options.ts";
import type { ProgramCall } from "./program.ts";

const HARMLESS_HEADERS = /^(accept|content-type|x-github-api-version|graphql-features|if-none-match|time-zone) *:/i;

export function checkGitHubApi(call: ProgramCall): void {
  const header = valuesOf(call, "H").find((value) => !HARMLESS_HEADERS.test(value));
  if (header) denyForm(header, `The header ${shown(header)} could change what the request does`, "Leave it out");
  const fields = call.options.filter(({ name }) => name === "f" || name === "F")
    .map(({ name, value }) => fieldOf(value, name === "F", call));
  const methods = valuesOf(call, "X").map((method) => method.replace(/^=/, "").toUpperCase());
  const isGraphQl = call.operands.length === 1 && /^\/?graphql$/.test(call.operands[0] ?? "");
  const method = methods.find((name) => name !== "GET" && name !== "HEAD" && !(isGraphQl && name === "POST"));
  if (method !== undefined) denyForm(method, `A ${shown(method)} request may change GitHub`, "Use GET");
  if (isGraphQl) return checkGraphQlRequest(call, fields);
  if (call.operands.some((endpoint) => /(^|\/)graphql\/?\?/i.test(endpoint) && !endpoint.includes("/contents/"))) {
    deny("The query is hidden in the address", "Use `gh api graphql -f query='…'`");
  }
  const body = call.options.find(({ name }) => name === "input" || (methods.length === 0 && /^[fF]$/.test(name)));
  if (body) {
    denyForm(
      body.word,
      `${shown(body.word)} makes \`gh api\` send a POST`,
      "Add `-X GET`, or put parameters in the URL",
    );
  }
}

export function checkLinearApi(call: ProgramCall): void {
  for (const variable of valuesOf(call, "variable")) fieldOf(variable, true, call);
  const queries = call.operands.length > 0 ? call.operands : ["-"];
  for (const query of queries) checkQuery(query === "-" ? call.stdin : query);
}

/** The key and value of `key=value`. A typed field takes `@file` for the content of that file. */
function fieldOf(field: string, isTyped: boolean, { place, stdin }: ProgramCall): [string, string | null] {
  const [, key = "", value = ""] = field.match(/^=?([^=]*)=?(.*)$/s) ?? [];
  if (!isKnown(key)) deny("The name of a field is not known until the command runs", "Write it literally");
  if (!isTyped || !(value.startsWith("@") || mayBeOption(value))) return [key, value];
  checkRead(place, value.replace(/^@/, ""));
  return [key, value === "@-" ? stdin : null];
}

function checkGraphQlRequest(call: ProgramCall, fields: [string, string | null][]): void {
  const queries = fields.filter(([key]) => /^query\b/i.test(key)).map(([, value]) => value);
  if (has(call, "input")) {
    const body = valuesOf(call, "input").every((file) => file === "-") ? parseJson(call.stdin) : null;
    const query = typeof body === "object" && body && "query" in body ? body.query : null;
    queries.push(typeof query === "string" ? query : null);
  }
  if (queries.length === 0) deny("The GraphQL request has no query", "Give it with `-f query='…'`");
  // A ref's name could close the query and add a mutation, but a second operation runs only if it is named.
  const isNamed = fields.some(([key]) => /^operationName/i.test(key));
  for (const query of queries) {
    checkQuery(query && !isNamed && /^\s*(query\b|\{)/.test(query) ? query.replaceAll(NAME, "name") : query);
  }
}

function checkQuery(source: string | null): void {
  const query = source?.replaceAll(NUMBER, "1");
  if (!query || !isKnown(query)) {
    deny(
      "The GraphQL query is not known until the command runs",
      "Write it in the command, and pass values as variables",
    );
  }
  // Block strings have escapes of their own, so in their presence even a quoted word counts.
  const code = query.includes('"""') ? query : query.replace(/#[^\r\n]*|"(?:\\.|[^"\\\r\n])*"/g, " ");
  if (/(?<![A-Za-z_])(mutation|subscription)\b/.test(code)) {
    denyForm(
      "mutation",
      "A GraphQL mutation changes data",
      "Send only queries, and put any text to post in your answer",
    );
  }
}
