/** Each is also the name of the tracker that holds that forge's own issues. The first is the default. */
export const FORGE_NAMES = ["github", "gitlab", "gitea"] as const;

export type ForgeName = typeof FORGE_NAMES[number];

export function isForgeName(name: unknown): name is ForgeName {
  return FORGE_NAMES.some((forge) => forge === name);
}
