import taskAnalyst from "../../templates/agents/task-analyst.md.hbs" with { type: "text" };
import ciAnalyst from "../../templates/agents/ci-analyst.md.hbs" with { type: "text" };
import prFeedback from "../../templates/agents/pr-feedback.md.hbs" with { type: "text" };
import taskFeedback from "../../templates/agents/task-feedback.md.hbs" with { type: "text" };
import rebaseConflictResolver from "../../templates/agents/rebase-conflict-resolver.md.hbs" with { type: "text" };
import yoloImplement from "../../templates/agents/yolo-implement.md.hbs" with { type: "text" };
import yoloCommit from "../../templates/agents/yolo-commit.md.hbs" with { type: "text" };
import analystsProfile from "../../templates/agents/shared/analysts.frontmatter.md" with { type: "text" };
import resolverProfile from "../../templates/agents/shared/resolver.frontmatter.md" with { type: "text" };
import commitProfile from "../../templates/agents/shared/commit.frontmatter.md" with { type: "text" };
import sharedReads from "../../templates/agents/shared/reads.frontmatter.md" with { type: "text" };
import analystsBody from "../../templates/agents/shared/analysts.body.md" with { type: "text" };
import housekeepingBody from "../../templates/agents/shared/housekeeping.body.md" with { type: "text" };
import pabloCommitAndPr from "../../templates/commands/pablo-commit-and-pr.md.hbs" with { type: "text" };
import pabloTask from "../../templates/skills/pablo-task.md.hbs" with { type: "text" };
import githubReads from "../../templates/forges/github.md" with { type: "text" };
import githubShip from "../../templates/forges/github.ship.md" with { type: "text" };
import gitlabReads from "../../templates/forges/gitlab.md" with { type: "text" };
import gitlabShip from "../../templates/forges/gitlab.ship.md" with { type: "text" };
import giteaReads from "../../templates/forges/gitea.md" with { type: "text" };
import giteaShip from "../../templates/forges/gitea.ship.md" with { type: "text" };
import github from "../../templates/trackers/github.md" with { type: "text" };
import gitlab from "../../templates/trackers/gitlab.md" with { type: "text" };
import gitea from "../../templates/trackers/gitea.md" with { type: "text" };
import jira from "../../templates/trackers/jira.md" with { type: "text" };
import linear from "../../templates/trackers/linear.md" with { type: "text" };
import type { TemplateFile } from "./template_file.ts";

const TEXTS = {
  "agents/task-analyst.md.hbs": taskAnalyst,
  "agents/ci-analyst.md.hbs": ciAnalyst,
  "agents/pr-feedback.md.hbs": prFeedback,
  "agents/task-feedback.md.hbs": taskFeedback,
  "agents/rebase-conflict-resolver.md.hbs": rebaseConflictResolver,
  "agents/yolo-implement.md.hbs": yoloImplement,
  "agents/yolo-commit.md.hbs": yoloCommit,
  "agents/shared/analysts.frontmatter.md": analystsProfile,
  "agents/shared/resolver.frontmatter.md": resolverProfile,
  "agents/shared/commit.frontmatter.md": commitProfile,
  "agents/shared/reads.frontmatter.md": sharedReads,
  "agents/shared/analysts.body.md": analystsBody,
  "agents/shared/housekeeping.body.md": housekeepingBody,
  "commands/pablo-commit-and-pr.md.hbs": pabloCommitAndPr,
  "skills/pablo-task.md.hbs": pabloTask,
  "forges/github.md": githubReads,
  "forges/github.ship.md": githubShip,
  "forges/gitlab.md": gitlabReads,
  "forges/gitlab.ship.md": gitlabShip,
  "forges/gitea.md": giteaReads,
  "forges/gitea.ship.md": giteaShip,
  "trackers/github.md": github,
  "trackers/gitlab.md": gitlab,
  "trackers/gitea.md": gitea,
  "trackers/jira.md": jira,
  "trackers/linear.md": linear,
};

/** Every file of `templates/` that the compiler reads. */
export const EMBEDDED_TEMPLATES: readonly TemplateFile[] = Object.entries(TEXTS)
  .map(([name, text]) => ({ name, location: `templates/${name}`, text }));
