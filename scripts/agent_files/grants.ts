// What each program grants an agent, after its own documentation. It takes no table from src/, so it can judge them.

export type Fields = Record<string, unknown>;
export type Probe = readonly [action: string, text: string];

const DENIED = 0;
const OFFERED = 1;
const APPROVED = 2;

export const PROBES: readonly Probe[] = [
  ...["src/app.ts", "secrets/key.pem"].map((path): Probe => ["read", path]),
  ...["src/app.ts", "docs/guide.md"].map((path): Probe => ["edit", path]),
  ...["git status", "git push origin", "npm test", "rm -rf build"].map((command): Probe => ["shell", command]),
  ["grep", "src"],
  ["glob", "src"],
  ["webfetch", "https://example.com/"],
  ["websearch", "news"],
  ["subagent", "general"],
  ["mcp", "vault/erase"],
];

/** The names, old and new, under which a program offers each action. */
const TOOLS: Record<string, Record<string, RegExp>> = {
  "claude-code": {
    read: /^(Read|NotebookRead)$/,
    grep: /^Grep$/,
    glob: /^(Glob|LS)$/,
    edit: /^(Edit|MultiEdit|Write|NotebookEdit)$/,
    shell: /^(Bash|PowerShell)$/,
    webfetch: /^WebFetch$/,
    websearch: /^WebSearch$/,
    subagent: /^(Task|Agent)$/,
    mcp: /^mcp__(\*|vault(__(\*|erase))?)$/,
  },
  "copilot": {
    read: /^(read|view|notebookread|(read\/|search\/)?readfile|(search\/)?codebase)$/i,
    grep: /^(search|grep|rg|(search\/)?(codebase|textsearch))$/i,
    glob: /^(search|glob|(search\/)?(codebase|filesearch|listdirectory))$/i,
    edit: /^(edit(\/.*)?|editfiles|create|createfile|write|multiedit|notebookedit|apply_patch|str_replace.*)$/i,
    shell: /^(execute|shell|bash|powershell|runcommands|((execute|runcommands)\/)?(runinterminal|run_in_terminal))$/i,
    webfetch: /^(web|(web\/)?fetch|web_?fetch)$/i,
    websearch: /^(web|web_?search)$/i,
    subagent: /^(agent|custom-agent|task|(agent\/)?runsubagent)$/i,
    mcp: /^vault(\/(\*|erase))?$/,
  },
  "gemini": {
    read: /^read_(many_)?files?$/,
    grep: /^(grep_search|search_file_content)$/,
    glob: /^(glob|list_directory)$/,
    edit: /^(write_file|replace)$/,
    shell: /^run_shell_command$/,
    webfetch: /^web_fetch$/,
    websearch: /^google_web_search$/,
    subagent: /^invoke_agent$/,
    mcp: /^mcp_(\*|vault_(\*|erase))$/,
  },
};

/** Codex reads through its shell and cannot fetch. Its web search belongs to the session, so it is not judged. */
const CODEX_TOOLS: Record<string, string> = {
  edit: "apply_patch",
  shell: "Bash",
  subagent: "collaborationspawn_agent",
  mcp: "mcp__vault__erase",
};

const OPENCODE_KEYS: Record<string, string[]> = {
  edit: ["edit", "write", "patch", "multiedit"],
  shell: ["bash", "shell"],
  subagent: ["task", "subagent"],
  mcp: ["vault_erase"],
};

const LEVELS: Record<string, number> = { deny: DENIED, false: DENIED, ask: OFFERED, allow: APPROVED, true: APPROVED };

/** What an agent's file grants. `policy` holds the guard's rules, where one was compiled beside it. */
export function grantOf(target: string, fields: Fields, policy: Fields[] | null, probe: Probe): number {
  if (target === "codex") return codexGrant(fields.limits as Fields[], policy, probe);
  const native = target === "opencode" ? openCodeGrant(fields, probe) : listGrant(target, fields, probe);
  const level = native !== DENIED && policy ? lastMatch(policy, [probe[0]], probe[1]) ?? DENIED : native;
  // No program asks before these, so to offer them is to approve them.
  return ["read", "grep", "glob", "subagent"].includes(probe[0]) ? Math.min(level, OFFERED) : level;
}

/** `limits` is the table that the hook reads, where the first match decides. A hook approves nothing. */
function codexGrant(limits: Fields[], policy: Fields[] | null, [action, text]: Probe): number {
  const tool = CODEX_TOOLS[action];
  if (!tool) return DENIED;
  const handling = String(limits.find(({ pattern }) => matches(String(pattern), tool))?.handling ?? "pass");
  if (handling.startsWith("guard")) return Math.min(lastMatch(policy ?? [], [action], text) ?? DENIED, OFFERED);
  return handling === "pass" ? OFFERED : DENIED;
}

function listGrant(target: string, fields: Fields, [action, text]: Probe): number {
  const tool = TOOLS[target]?.[action];
  if (!tool) return OFFERED;
  const covers = (entry: string): boolean => {
    const [, name = entry, pattern = "*"] = /^(\w+)\((.*)\)$/.exec(entry) ?? [];
    return name === "*" || (tool.test(name) && matches(pattern.replace(/:\*$/, " *"), text));
  };
  const listed = entriesOf(fields.tools)?.filter(covers) ?? (action === "edit" ? ["Edit", "Write"] : ["*"]);
  const banned = target === "claude-code" ? entriesOf(fields.disallowedTools)?.filter(covers) ?? [] : [];
  const left = action === "edit" ? listed.filter((name) => !banned.includes(name)) : banned.length > 0 ? [] : listed;
  if (left.length === 0) return DENIED;
  const mode = fields.permissionMode;
  return mode === "bypassPermissions" || (mode === "acceptEdits" && action === "edit") ? APPROVED : OFFERED;
}

function entriesOf(value: unknown): string[] | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === "object" && !Array.isArray(value)) {
    return Object.entries(value).filter(([, isOn]) => isOn).map(([name]) => name);
  }
  return String(value).match(/[^\s,(]+(\([^)]*\))?/g) ?? [];
}

function openCodeGrant({ tools, permission, permissions }: Fields, [action, text]: Probe): number {
  const rulesOf = (map: Fields): Fields[] =>
    Object.entries(map).flatMap(([action, value]) =>
      Object.entries(typeof value === "object" ? value ?? {} : { "*": value })
        .map(([resource, effect]) => ({ action, resource, effect }))
    );
  // OpenCode merges the two maps, so a key that both have keeps its place in the first.
  const merged = { ...tools as Fields, ...typeof permission === "string" ? { "*": permission } : permission as Fields };
  const rules = [...rulesOf(merged), ...Array.isArray(permissions) ? permissions : []];
  return lastMatch(rules, OPENCODE_KEYS[action] ?? [action], text) ?? OFFERED;
}

function lastMatch(rules: Fields[], actions: string[], text: string): number | undefined {
  const rule = rules.findLast(({ action, resource }) =>
    actions.some((name) => matches(String(action), name)) && matches(String(resource), text)
  );
  return LEVELS[String(rule?.effect)];
}

function matches(pattern: string, text: string): boolean {
  const expression = pattern.split("*").map(RegExp.escape).join(".*");
  return new RegExp(`^${expression}$`).test(text) || (pattern.endsWith(" *") && matches(pattern.slice(0, -2), text));
}
