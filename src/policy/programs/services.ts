import { checkGitHubApi, checkLinearApi } from "./api_calls.ts";
import { checkFilter } from "./jq.ts";
import { valuesOf } from "./options.ts";
import { each, type Program, type ProgramCall, type ProgramTable } from "./program.ts";

/** gh's reading commands differ in their filters, but only a browser and a jq filter reach beyond the answer. */
function ghReader(options: string): Program {
  return { options: `R|repo= json= q|jq= t|template= ${options}`, open: true, operands: "text", check: checkJqOption };
}

function checkJqOption(call: ProgramCall): void {
  for (const filter of valuesOf(call, "q")) checkFilter(filter.replace(/^=/, ""));
}

const GH_FILTERS = "L|limit= S|search= s|state|status= l|label= A|author= B|base= H|head= b|branch= j|job= " +
  "log log-failed comments name-only required";

const PABLO_TASK = "worktree= project= json format=";

/** From the help of gh 2.23 and 2.102, the source of linear 2.3, and acli's documentation. */
export const SERVICES: ProgramTable = {
  ...each(
    "gh",
    `cache list, issue list, issue status, issue view, label list, pr checks, pr diff, pr list, pr status, pr view,
    project item-list, project list, project view, release list, release view, repo list, repo view, ruleset check,
    ruleset list, ruleset view, run view, search, secret list, status, variable list, workflow list, workflow view`,
    ghReader(`w|web! ${GH_FILTERS}`),
  ),
  "gh run list": ghReader(`w|workflow= c|commit= ${GH_FILTERS}`),
  "gh auth status": { options: "a|active h|hostname= json= t|show-token!", operands: "text" },
  "gh api": {
    options: `X|method= f|raw-field= F|field= H|header= input< q|jq= t|template= p|preview= hostname= cache= i|include
      paginate slurp silent allow-escape-sequences`,
    operands: "text",
    check: (call) => (checkJqOption(call), checkGitHubApi(call)),
  },
  "gh pr create": {
    options: `R|repo= d|draft B|base= H|head= t|title= b|body= F|body-file< f|fill fill-first fill-verbose a|assignee=
      l|label= m|milestone= r|reviewer= dry-run`,
    operands: "text",
  },
  ...each("", "gh help, gh version, acli help, acli version, linear help, linear version", {
    options: "",
    operands: "text",
  }),

  ...each(
    "acli",
    `auth status, jira auth status, jira board get, jira board list-projects, jira board list-sprints,
    jira board search, jira board view, jira dashboard search, jira filter get, jira filter list, jira filter search,
    jira filter view, jira project list, jira project view, jira sprint list-workitems, jira sprint view,
    jira workitem attachment list, jira workitem comment list, jira workitem link list, jira workitem link type,
    jira workitem list-watchers, jira workitem search, jira workitem view, jira workitem watcher list,
    confluence auth status, confluence blog list, confluence blog view, confluence page view, confluence space list,
    confluence space view`,
    {
      options: `json csv count paginate recent my favourite f|fields= j|jql= l|limit= k|key= keys= id= filter= order=
        order-by= name= owner= project= type= state= status= board= sprint= space-id= title= cursor= sort= expand=
        body-format= get-draft include-labels include-direct-children include-properties include-version
        include-versions include-collaborators include-operations include-likes`,
      operands: "text",
    },
  ),

  ...each(
    "linear",
    `auth whoami, cycle list, cycle view, document list, document view, initiative list, initiative view,
    issue comment list, issue commits, issue describe, issue id, issue list, issue mine, issue query,
    issue relation list, issue title, issue url, issue view, label list, milestone list, milestone view, project list,
    project view, project-update list, team id, team list, team members, team states, user list`,
    {
      options: `j|json raw no-comments no-pager no-download show-resolved-threads all all-states all-teams
        A|all-assignees U|unassigned include-archived archived search-comments r|references workspace= team=
        assignee= s|state= status= sort= project= project-label= cycle= milestone= l|label= limit= search= issue=
        owner= created-after= updated-after=`,
      operands: "text",
    },
  ),
  "linear api": {
    options: "variable= variables-json= paginate silent workspace=",
    operands: "text",
    check: checkLinearApi,
  },

  ...each("pablo", "task:precommit-check, task:state draft", { options: PABLO_TASK, operands: "text" }),
  "pablo task:list": { options: `${PABLO_TASK} type= state= live`, operands: "text" },
};
