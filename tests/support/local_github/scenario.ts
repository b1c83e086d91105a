import { startLocalGitHub } from "../local_github.ts";
import { needs, Sandbox } from "../sandbox.ts";

/** Declares a test that gets a sandbox, its local GitHub, and an empty repository there. */
export function testWithGitHub(name, body, slug = "acme/shop") {
  Deno.test(name, needs("gh"), async () => {
    await using box = new Sandbox();
    const github = await startLocalGitHub(box);
    await body({ box, github, shop: github.addRepository(slug) });
  });
}
