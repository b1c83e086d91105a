import manifest from "../../deno.json" with { type: "json" };

/** The release tag of this build. */
export const VERSION = `v${manifest.version}`;
