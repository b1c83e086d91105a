import * as z from "zod";
import { allNodes, PAGE_INFO, pageOf } from "../../platform/graphql_pages.ts";
import type { GitLabClient } from "./graphql.ts";

/** GitLab allows two levels of child pipelines. Pipelines of other projects could go on for ever. */
const MOST_LEVELS = 2;
const MOST_FOLLOWED = 5;

const PipelineJob = z.object({
  id: z.string(),
  name: z.string(),
  status: z.string(),
  allowFailure: z.boolean(),
  downstreamPipeline: z.object({
    status: z.string(),
    iid: z.string().optional(),
    project: z.object({ fullPath: z.string() }).nullish(),
  }).nullable(),
});
export type PipelineJob = z.infer<typeof PipelineJob>;

export const PipelineNode = z.object({
  id: z.string(),
  iid: z.string(),
  status: z.string(),
  createdAt: z.string(),
  project: z.object({ fullPath: z.string(), webUrl: z.string() }),
  jobs: pageOf(PipelineJob),
});
export type PipelineNode = z.infer<typeof PipelineNode>;

export interface WholePipeline extends Omit<PipelineNode, "jobs"> {
  jobs: PipelineJob[];
  /** The failed pipelines that its trigger jobs started, by the job's id. */
  started?: Map<string, WholePipeline>;
}

/** `deep` also asks where to find the pipelines that it started, which is too costly for a batch. */
export function pipelineFields(deep: boolean, cursor = ""): string {
  return `id iid status createdAt project { fullPath webUrl }
    jobs(retried: false, first: 100 ${cursor}) { ${PAGE_INFO} nodes {
      id name status allowFailure downstreamPipeline { status ${deep ? "iid project { fullPath }" : ""} }
    } }`;
}

/** With the rest of its jobs and, as far as `node` says where they are, the failed pipelines that it started. */
export async function completePipeline(client: GitLabClient, node: PipelineNode, level = 0): Promise<WholePipeline> {
  const jobs = await allNodes(
    node.jobs,
    async (after) => (await askPipeline(client, node.project.fullPath, node.iid, after)).jobs,
  );
  const started = new Map<string, WholePipeline>();
  const failed = jobs.filter(({ downstreamPipeline }) => downstreamPipeline?.status === "FAILED");
  for (const { id, downstreamPipeline } of level < MOST_LEVELS ? failed.slice(0, MOST_FOLLOWED) : []) {
    const { iid, project } = downstreamPipeline ?? {};
    // The trigger job is red in any case, so a pipeline that cannot be read costs only its logs.
    const child = iid && project && await askPipeline(client, project.fullPath, iid).catch(() => null);
    if (child) started.set(id, await completePipeline(client, child, level + 1));
  }
  return { ...node, jobs, started };
}

async function askPipeline(client: GitLabClient, path: string, iid: string, after?: string): Promise<PipelineNode> {
  const fields = `pipeline(iid: $pipeline) { ${pipelineFields(true, "after: $after")} }`;
  return (await client.ask(path, fields, { pipeline: iid, after }, z.object({ pipeline: PipelineNode }))).pipeline;
}
