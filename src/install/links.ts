import { dirname, join, parse, relative, resolve } from "node:path";
import { runtimeFolder } from "../compiler/generate.ts";
import type { GenerationReport } from "../compiler/report.ts";
import { AGENT_NAMES } from "../domain/agent_name.ts";
import { isInside, isSymlink, listFolder, pathExists, realPath, removePath, targetExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { linkFolder } from "../runtimes/installation.ts";
import { RUNTIME_NAMES, type RuntimeName, RUNTIMES } from "../runtimes/registry.ts";
import { type InstallChange, rememberIfNew, remove } from "./changes.ts";
import { readInstallRecord } from "./install_record.ts";
import { inHome } from "./locations.ts";

export interface Symlink {
  path: string;
  target: string;
}

/** `outdated`: PABLO's own link, to another place. */
export type LinkState = "right" | "missing" | "outdated" | "foreign";

/** The links through which the runtime finds the generated files. */
export async function wantedLinks(host: Host, runtime: RuntimeName, { files }: GenerationReport): Promise<Symlink[]> {
  const installation = await RUNTIMES[runtime].loadInstallation?.();
  if (!installation) return [];
  const generated = runtimeFolder(host, runtime);
  const entries = files.filter(({ status }) => status !== "removed" && status !== "leftover")
    .map(({ path }) => relative(generated, path).split("/"))
    .filter(([folder = ""]) => installation.linkedFolders.includes(folder))
    .map((parts) => parts.slice(0, 2).join("/"));
  const { declined } = readInstallRecord(host);
  return [...new Set(entries)].map((entry) => ({
    path: join(linkFolder(host, installation, dirname(entry)), parse(entry).base),
    target: join(generated, entry),
  })).filter(({ path }) => !declined.includes(path));
}

export function linkState(host: Host, { path, target }: Symlink): LinkState {
  if (!pathExists(path)) return "missing";
  if (targetOf(path) === target || realPath(path) === realPath(target)) return "right";
  return isOurLink(host, path) ? "outdated" : "foreign";
}

export function placeLink(host: Host, link: Symlink): InstallChange {
  const { path, target } = link;
  const state = linkState(host, link);
  if (state === "right") return { path, kind: "unchanged" };
  if (state === "foreign") return { path, kind: "foreign" };
  rememberIfNew(host, dirname(path));
  Deno.mkdirSync(dirname(path), { recursive: true });
  removePath(path);
  Deno.symlinkSync(target, path);
  return { path, kind: state === "missing" ? "created" : "updated" };
}

/** Removes PABLO's links that lead nowhere, and those under an agent's bare name, which could hide the user's own. */
export async function removeObsoleteLinks(host: Host, runtime: RuntimeName): Promise<InstallChange[]> {
  const hasBareName = (path: string): boolean => AGENT_NAMES.some((name) => parse(path).base.startsWith(`${name}.`));
  return (await ourLinks(host, runtime)).filter((path) => !targetExists(path) || hasBareName(path)).flatMap(remove);
}

export async function removeAllLinks(host: Host): Promise<InstallChange[]> {
  return (await Promise.all(RUNTIME_NAMES.map((runtime) => ourLinks(host, runtime)))).flat().flatMap(remove);
}

async function ourLinks(host: Host, runtime: RuntimeName): Promise<string[]> {
  const installation = await RUNTIMES[runtime].loadInstallation?.();
  if (!installation) return [];
  return installation.linkedFolders.flatMap((name) => {
    const folder = linkFolder(host, installation, name);
    return listFolder(folder).map((entry) => join(folder, entry.name)).filter((path) => isOurLink(host, path));
  });
}

export function isOurLink(host: Host, path: string): boolean {
  const target = targetOf(path);
  if (target === null) return false;
  const roots = [inHome(host, ".pablo/runtime"), ...RUNTIME_NAMES.map((runtime) => runtimeFolder(host, runtime))];
  return roots.some((root) => isInside(target, root) || isInside(target, realPath(root))) || isInCheckout(target);
}

function isInCheckout(path: string): boolean {
  const parent = dirname(path);
  if (parent === path) return false;
  return (parse(path).base === "generated" && pathExists(join(parent, "templates/skills/pablo-task.md.hbs"))) ||
    isInCheckout(parent);
}

function targetOf(path: string): string | null {
  return isSymlink(path) ? resolve(realPath(dirname(path)), Deno.readLinkSync(path)) : null;
}
