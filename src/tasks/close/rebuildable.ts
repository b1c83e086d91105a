import { basename } from "node:path";

/** These names mean one thing wherever they are. */
const ANYWHERE =
  `node_modules/ bower_components/ .venv/ __pycache__/ .pytest_cache/ .mypy_cache/ .ruff_cache/ .tox/ .nox/
  .next/ .nuxt/ .svelte-kit/ .turbo/ .parcel-cache/ .gradle/ .dart_tool/`.split(/\s+/);

/** These count only beside tracked files: `notes/build/` is more likely the user's than a compiler's. */
const BESIDE_SOURCE = `vendor/ venv/ Pods/ *.egg-info/ build/ .build/ _build/ dist/ target/ coverage/ htmlcov/ .cache/
  *.pyc *.o *.class *.tsbuildinfo .eslintcache .phpunit.result.cache .DS_Store`.split(/\s+/);

/** Judges a path that git does not track. A folder's ends in a slash. */
export type RebuildableTest = (path: string, isBesideSource: boolean) => boolean;

/** The project's own patterns, in `.gitignore` syntax, overrule the built-in names either way. */
export async function rebuildableTest(projectPatterns: readonly string[]): Promise<RebuildableTest> {
  const { default: ignore } = await import("ignore");
  const matcherOf = (patterns: readonly string[]): ReturnType<typeof ignore> =>
    ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  const [own, anywhere, besideSource] = [matcherOf(projectPatterns), matcherOf(ANYWHERE), matcherOf(BESIDE_SOURCE)];
  return (path, isBesideSource) => {
    const { ignored, unignored } = own.test(path);
    if (ignored || unignored) return ignored;
    // Only the path's last part is matched, or every ignored file in a tracked `build/` would count as rebuildable.
    const name = basename(path) + (path.endsWith("/") ? "/" : "");
    return anywhere.ignores(name) || (isBesideSource && besideSource.ignores(name));
  };
}
