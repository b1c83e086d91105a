import { deny, denyForm } from "../denial.ts";
import { isKnown, NUMBER, shown } from "../unknown.ts";
import { has, valuesOf } from "./options.ts";
import { each, type Program, type ProgramCall, type ProgramTable } from "./program.ts";

// Not every GET only reads: one of Gitea's makes a runner's token, and several of GitLab's show CI's secrets.
const GITLAB_READS =
  /^\/?(user|version|projects\/[^/]+(\/(merge_requests|issues|pipelines|jobs|labels|milestones|releases|repository)(\/.*)?)?)$/;
const GITEA_READS =
  /^(\/api\/v1)?\/?(user|version|repos\/[^/]+\/[^/]+(\/(pulls|issues|commits|statuses|compare|branches|tags|contents|raw|labels|milestones|releases|actions\/(runs|jobs|tasks))(\/.*)?)?)$/;

function checkApiRead(call: ProgramCall, readable: RegExp): void {
  const method = valuesOf(call, "X").find((name) => name.replace(/^=/, "").toUpperCase() !== "GET");
  if (method !== undefined) denyForm(method, `A ${shown(method)} request may change the server`, "Use GET");
  for (const operand of call.operands) {
    const [path = ""] = operand.replaceAll(NUMBER, "1").split("?");
    if (!isKnown(path)) deny("The address is not known until the command runs", "Write it literally");
    // A project's own record holds its runners' token.
    const isSecret = /^\/?projects\/[^/]+$|\/variables\b/.test(path);
    if (
      !readable.test(path) || isSecret || /\.\.(\/|$)|%(?!2F|20)|\.%2F/i.test(path) || /[?&]_method=/i.test(operand)
    ) {
      denyForm(
        operand,
        `${shown(operand)} is not among the addresses known to be safe`,
        "Ask about a request, an issue, a commit or a CI job, by its path",
      );
    }
  }
}

function checkNoQuickAction(call: ProgramCall): void {
  const action = valuesOf(call, "d").join("\n").match(/^=?\/[a-z_]+(?=\s|$)/im)?.[0];
  if (action) denyForm(action, `GitLab would run ${shown(action)} as a quick action`, "Start no line with a slash");
  if (!has(call, "s")) deny("The source branch is not named", "Give it with `--source-branch`");
}

function glab(options: string, check?: Program["check"]): Program {
  return { options, operands: "text", check };
}

function tea(options: string, check?: Program["check"]): Program {
  return {
    options: `l|login= r|repo= R|remote= ${options}`,
    operands: "text",
    check(call): void {
      // tea reads `-repo` as `--repo`, where other programs read `-r epo`, so later words would pair up differently.
      const joined = call.options.find(({ word }) =>
        !word.startsWith("--") && call.args.some((arg) => arg !== word && arg.startsWith(word))
      );
      if (joined) {
        deny(`${shown(joined.word)} is joined to other text`, "Write each option and value as a word of its own");
      }
      check?.(call);
    },
  };
}

const GLAB_LIST = "R|repo= p|page= P|per-page= F|output=";
const GLAB_FILTERS =
  `${GLAB_LIST} A|all c|closed a|assignee= author= l|label= not-label= m|milestone= g|group= search=`;
const TEA_LIST = "o|output= p|page= limit|lm=";

/** From the help of glab 1.91 and tea 0.12. Options that are not listed, such as `--web`, are refused. */
export const FORGE_TOOLS: ProgramTable = {
  ...each("glab", "mr view, issue view", glab(`${GLAB_LIST} c|comments s|system-logs resolved unresolved`)),
  "glab mr list": glab(
    `${GLAB_FILTERS} M|merged d|draft not-draft r|reviewer= s|source-branch= t|target-branch= o|order=
    S|sort= created-after= created-before=`,
  ),
  "glab mr diff": glab("R|repo= raw color="),
  ...each("glab", "mr approvers, mr issues", glab("R|repo=")),
  "glab issue list": glab(`${GLAB_FILTERS} O= output-format= in= t|issue-type= order= s|sort=`),
  "glab label list": glab(`${GLAB_LIST} g|group=`),
  "glab ci list": glab(`${GLAB_LIST} r|ref= sha= s|status= scope= source= n|name= u|username= o|order= sort=`),
  "glab ci get": glab("R|repo= F|output= b|branch= p|pipeline-id= d|with-job-details"),
  "glab ci trace": glab("R|repo= b|branch= p|pipeline-id="),
  "glab auth status": glab("a|all hostname= t|show-token!"),
  "glab api": glab(
    "X|method= hostname= R|repo= i|include paginate output= silent",
    (call) => checkApiRead(call, GITLAB_READS),
  ),
  // `--fill` and `--push` would push, and `--auto-merge` merge.
  "glab mr create": glab(
    `R|repo= H|head= s|source-branch= b|target-branch= t|title= d|description= draft y|yes no-editor a|assignee= l|label=
      m|milestone= reviewer=`,
    checkNoQuickAction,
  ),

  ...each("tea", "pulls view, issues view", tea("comments o|output= f|fields=")),
  "tea pulls list": tea(`${TEA_LIST} f|fields= state=`),
  "tea issues list": tea(`${TEA_LIST} f|fields= state= K|kind= k|keyword= L|labels= m|milestones= A|author= a|assignee=
    M|mentions= owner|org= F|from= u|until=`),
  "tea actions runs list": tea(`${TEA_LIST} status= branch= event= actor= since= until=`),
  "tea actions runs view": tea("o|output= jobs"),
  "tea actions runs logs": tea("o|output= job="),
  ...each("tea", "logins list, whoami", tea("o|output=")),
  // Here `--output` names a file to write.
  "tea api": tea("X|method= i|include o|output!", (call) => checkApiRead(call, GITEA_READS)),
  "tea pulls create": tea("head= b|base= t|title= d|description= a|assignees= L|labels= m|milestone="),

  ...each("", "glab help, glab version, tea help, tea version", { options: "", operands: "text" }),
};
