import { schema as published } from "@octokit/graphql-schema";
import * as graphql from "graphql";
import { refusal } from "./nodes.ts";
import { mutationRoot, queryRoot } from "./roots.ts";

const BLANKS = { Boolean: false, Int: 0, Float: 0, DateTime: "2020-01-01T00:00:00Z" };

// GitHub lets `state` of an issue and of a pull request stand side by side, and gh relies on that.
const RULES = graphql.specifiedRules.filter((rule) => rule !== graphql.OverlappingFieldsCanBeMergedRule);

let schema;

/** Validates and executes a query against GitHub's published schema. */
export async function answerGraphql(github, { host, query, variables }) {
  schema ??= graphql.buildClientSchema(published.json.data ?? published.json, { assumeValid: true });
  const document = graphql.parse(query);
  const lacking = graphql.validate(schema, document, [rejectFields(github.lackingFields)]);
  const invalid = graphql.validate(schema, document, RULES);
  github.unexpected.push(...invalid.map(({ message }) => `${message} in ${query.slice(0, 60)}`));
  if (lacking.length + invalid.length > 0) return Response.json({ errors: [...lacking, ...invalid] });

  const isMutation = graphql.getOperationAST(document).operation === "mutation";
  const rootValue = isMutation ? mutationRoot(github) : queryRoot(github, host);
  const { data, errors } = await graphql.execute({
    schema,
    document,
    rootValue,
    variableValues: variables,
    fieldResolver,
  });
  for (const { originalError, message } of errors ?? []) if (!originalError?.type) github.unexpected.push(message);
  return Response.json({
    data,
    errors: errors?.map(({ originalError, path, message }) => ({ type: originalError?.type, path, message })),
  });
}

function rejectFields(names) {
  return (context) => ({
    Field({ name: { value } }) {
      if (!names.includes(value)) return;
      context.reportError(
        new graphql.GraphQLError(`Field '${value}' doesn't exist on type '${context.getParentType()}'`),
      );
    },
  });
}

/** Pages an array where the schema has a connection. A field that is not modelled is blank: gh asks for dozens. */
function fieldResolver(source, args, _context, info) {
  if (source.brokenField === info.fieldName) {
    throw refusal("INTERNAL", source.brokenMessage ?? `Cannot load ${info.fieldName} right now`);
  }
  const field = source[info.fieldName];
  const value = typeof field === "function" ? field(args) : field;
  const type = graphql.getNullableType(info.returnType);
  if (type.name?.endsWith("Connection")) return paginate(value ?? [], args, info);
  if (value !== undefined) return value;
  if (!graphql.isNonNullType(info.returnType)) return null;
  if (graphql.isListType(type)) return [];
  if (graphql.isEnumType(type)) return type.getValues()[0].value;
  return graphql.isScalarType(type) ? BLANKS[type.name] ?? "" : {};
}

function paginate(all, { first, last, after }, { fieldName, fieldNodes }) {
  const size = first ?? last;
  const listsNodes = fieldNodes[0].selectionSet.selections.some(({ name }) => name?.value === "nodes");
  if (listsNodes && !(size >= 1 && size <= 100)) throw new Error(`${fieldName} needs first or last, from 1 to 100`);
  const start = last ? Math.max(all.length - last, 0) : Number(after ?? 0);
  const nodes = all.slice(start, start + (size ?? 0));
  const end = start + nodes.length;
  const pageInfo = { hasNextPage: end < all.length, hasPreviousPage: start > 0, endCursor: nodes[0] ? `${end}` : null };
  return { nodes, edges: nodes.map((node) => ({ node })), totalCount: all.length, pageInfo, ...all.counts };
}
