import { FORGE_NAMES, type ForgeName } from "../domain/forge_name.ts";
import { capitalise } from "../platform/wording.ts";
import { FORGES } from "./registry.ts";

/** How a forge's users speak of a pull request. */
export interface RequestWords {
  /** `merge request` */
  request: string;
  /** `Merge request` */
  Request: string;
  /** `pipeline` */
  ciRun: string;
  /** `!12` */
  reference(number: number | null): string;
  /** `merge request !12` */
  numbered(number: number | null): string;
  /** `Merge request !12` */
  Numbered(number: number | null): string;
}

export function wordsOf({ repo }: { repo: { forge: ForgeName } }): RequestWords {
  const { request, sign, ciRun } = FORGES[repo.forge].words;
  const Request = capitalise(request);
  return {
    request,
    Request,
    ciRun,
    reference: (number) => `${sign}${number}`,
    numbered: (number) => `${request} ${sign}${number}`,
    Numbered: (number) => `${Request} ${sign}${number}`,
  };
}

/** For a task's record, which holds the link to its pull request but not its project's settings. */
export function wordsOfLink(url: string | null | undefined): RequestWords {
  const forge = FORGE_NAMES.find((name) => FORGES[name].requestLink.test(url ?? "")) ?? FORGE_NAMES[0];
  return wordsOf({ repo: { forge } });
}
