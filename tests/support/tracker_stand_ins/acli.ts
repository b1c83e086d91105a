import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { printJson, serveProgram } from "./serve_program.ts";

const SEARCHABLE = "key,summary,status,labels,assignee,reporter,creator,priority,issuetype,description".split(",");
const DEFAULT_LIMIT = 30;
const OPTIONS = {
  json: { type: "boolean" },
  paginate: { type: "boolean" },
  fields: { type: "string" },
  jql: { type: "string" },
  limit: { type: "string" },
};

/**
 * A stand-in for `acli`, written from Atlassian's documentation and from recorded output.
 *
 *     const jira = startJira(box);
 *     jira.addIssue("OPS-12", { title: "Cart empties" }).moveTo("QA failed");
 */
export function startJira(box) {
  const jira = {
    issues: new Map(),
    /** Makes every call fail with this message. */
    failure: null,
    /** Whether a failed search says which key does not exist. */
    namesMissingKeys: true,
    /** A description or comment is text, or a document in Atlassian's format. */
    addIssue(key, { title = "Cart empties", status = "To Do", description = null, labels = [] } = {}) {
      const issue = { key, title, status, description, labels, type: "Bug", priority: "High", comments: [] };
      issue.moveTo = (status) => issue.status = status;
      issue.comment = (author, body, { at = new Date() } = {}) => issue.comments.push({ author, body, at });
      issue.delete = () => jira.issues.delete(key);
      jira.issues.set(key, issue);
      return issue;
    },
  };
  jira.calls = serveProgram(box, "acli", (args) => answer(jira, args));
  return jira;
}

function answer(jira, args) {
  if (args.join(" ") === "--version") return { stdout: "acli version 1.3.39-stable\n" };
  if (/^(jira|confluence) auth status$/.test(args.join(" "))) {
    return jira.failure ? failure(jira.failure) : { stdout: "✓ Authenticated\n  Site: acme.atlassian.net\n" };
  }
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [, verb, key] = positionals.join(" ").match(/^jira workitem (view(?= )|search$) ?(\S*)$/) ?? [];
  if (!verb) return undefined;
  assert.ok(values.json && values.fields, "--json and --fields are expected");
  if (jira.failure) return failure(jira.failure);
  const fields = values.fields.split(",");
  if (verb === "search") return search(jira, values, fields);
  const issue = jira.issues.get(key);
  return issue
    ? printJson(workItem(issue, fields))
    : failure("Issue does not exist or you do not have permission to see it.");
}

function search(jira, { jql, paginate, limit = DEFAULT_LIMIT }, fields) {
  assert.deepEqual(fields.filter((field) => !SEARCHABLE.includes(field)), [], "search rejects these fields");
  const [, list, project] = jql.match(/^key in \((.+)\)$|^project = "?(\w+)"?$/) ?? assert.fail("unknown JQL");
  const keys = list?.split(",").map((key) => key.trim().replaceAll('"', "")) ??
    [...jira.issues.keys()].filter((key) => key.startsWith(`${project}-`));
  const missing = keys.find((key) => !jira.issues.has(key));
  if (missing) {
    const cause = `An issue with key '${missing}' does not exist for field 'key'.`;
    return failure(jira.namesMissingKeys ? cause : "failed to search work items");
  }
  return printJson(
    keys.slice(0, paginate ? undefined : Number(limit)).map((key) => workItem(jira.issues.get(key), fields)),
  );
}

function workItem(issue, fields) {
  const comments = issue.comments.map(({ author, body, at }) => ({
    author: { displayName: author },
    body: richText(body),
    created: new Date(at).toISOString().replace("Z", "+0000"),
  }));
  const all = {
    summary: issue.title,
    status: { name: issue.status },
    issuetype: { name: issue.type },
    priority: { name: issue.priority },
    labels: issue.labels,
    description: richText(issue.description),
    issuelinks: [],
    comment: { comments, total: comments.length },
  };
  return {
    key: issue.key,
    self: "https://jira-internal.example/rest/api/3/issue/1",
    fields: Object.fromEntries(fields.map((field) => [field, all[field]])),
  };
}

function richText(text) {
  if (typeof text !== "string") return text;
  return { type: "doc", version: 1, content: [{ type: "paragraph", content: [{ type: "text", text }] }] };
}

function failure(message) {
  return { code: 1, stderr: `✗ Error: ${message}\n` };
}
