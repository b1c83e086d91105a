/** A JSON or TOML file in which a harness lists the MCP servers that it starts. */
export interface McpFile {
  path: string;
  /** The keys that lead to each table of servers. `*` stands for any key. */
  tables: readonly (readonly string[])[];
}
