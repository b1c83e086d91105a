// deno run --allow-all scripts/stamp_release.ts <release address> <tag>
// Writes the address into scripts/install.sh, from which a build takes it too.
import { writeFileAtomically } from "../src/platform/atomic_file.ts";
import { VERSION } from "../src/platform/version.ts";
import { inCheckout, say } from "./checkout.ts";

const [address = "", tag] = Deno.args;
if (!/^https?:\/\/[\w.:/~-]+$/.test(address)) {
  say(`Cannot release at "${address}": it is not a plain web address`);
  Deno.exit(1);
}
if (tag !== VERSION) {
  say(`Cannot release "${tag}": the version in deno.json is ${VERSION}`);
  Deno.exit(1);
}
const installer = inCheckout("scripts/install.sh");
writeFileAtomically(installer, Deno.readTextFileSync(installer).replace(/(?<=^ *RELEASES_URL=').*(?='$)/m, address));
