import assert from "node:assert/strict";
import { gitea } from "../../../src/forges/gitea/forge.ts";
import { chooseLogin } from "../../../src/forges/gitea/logins.ts";
import { GiteaTime } from "../../../src/forges/gitea/shapes.ts";

const login = (name, url, more = {}) => ({ name, url, ssh_host: new URL(url).host, user: "author", ...more });

Deno.test("a link is read with its port, below a folder, and from any tab", () => {
  const repository = { host: "git.example.com:3000", owner: "acme", name: "shop" };
  const parse = (path) => gitea.parseLink(new URL(`https://Git.example.com:3000/${path}`));
  assert.deepEqual(parse("code/acme/shop/issues/45#issuecomment-1"), { repository, kind: "issue", number: 45 });
  assert.deepEqual(parse("acme/shop/pulls/7/files"), { repository, kind: "pull", number: 7 });
  for (const path of ["acme/shop/pulls", "acme/shop/issues/new", "acme/shop/pull/7"]) assert.equal(parse(path), null);
});

Deno.test("chooseLogin takes the server's own login, and the default one among several", () => {
  const logins = [
    login("first", "https://git.example.com"),
    login("second", "https://git.example.com", { default: "true" }),
    login("port", "https://git.example.com:3000"),
    login("folder", "https://example.org/code", { ssh_host: "ssh.example.org" }),
  ];
  const servers = ["git.example.com", "git.example.com:3000", "example.org", "ssh.example.org"];
  assert.deepEqual(servers.map((server) => chooseLogin(logins, server).name), ["second", "port", "folder", "folder"]);
  assert.throws(() => chooseLogin(logins, "git.example.com:4000"), /not logged in to git.example.com:4000/);
});

Deno.test("chooseLogin does not guess between two servers on one host", () => {
  const logins = [login("a", "http://example.com:3000"), login("b", "http://example.com:4000")];
  assert.throws(() => chooseLogin(logins, "example.com"), /several servers/);
});

Deno.test("a time in the server's zone becomes UTC", () => {
  assert.equal(GiteaTime.parse("2026-03-02T01:15:00+02:00"), "2026-03-01T23:15:00Z");
});
