import { type DefinitionNode, Kind, parse, type SelectionSetNode, valueFromASTUntyped } from "graphql";

type Values = Record<string, unknown>;

/**
 * Answers a GraphQL query from plain objects, with no schema. A function is called with the field's arguments, and a
 * field that the objects lack is an error.
 */
export function selectFields(root: Values, query: string, variables: Values): unknown {
  const { definitions } = parse(query);

  function select(value: unknown, set: SelectionSetNode | undefined): unknown {
    if (!set || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => select(item, set));
    const object = value as Values;
    return Object.assign(
      {},
      ...set.selections.map((selection) => {
        if (selection.kind === Kind.FRAGMENT_SPREAD) return select(object, fragment(definitions, selection.name.value));
        if (selection.kind === Kind.INLINE_FRAGMENT) {
          return selection.typeCondition?.name.value === object.__typename
            ? select(object, selection.selectionSet)
            : {};
        }
        const { name, alias = name, arguments: args = [], selectionSet } = selection;
        const field = object[name.value];
        if (field === undefined) throw new Error(`Field '${name.value}' is not simulated`);
        const given = Object.fromEntries(
          args.map((arg) => [arg.name.value, valueFromASTUntyped(arg.value, variables)]),
        );
        return { [alias.value]: select(typeof field === "function" ? field(given) : field, selectionSet) };
      }),
    );
  }

  return select(root, definitions.find((node) => node.kind === Kind.OPERATION_DEFINITION)?.selectionSet);
}

function fragment(definitions: readonly DefinitionNode[], name: string): SelectionSetNode | undefined {
  return definitions.filter((node) => node.kind === Kind.FRAGMENT_DEFINITION)
    .find((node) => node.name.value === name)?.selectionSet;
}
