import type { FC } from "hono/jsx";
import { agentStats } from "../../analytics/agent_stats.ts";
import { breakdown, type Group } from "../../analytics/breakdown.ts";
import { type DailyCount, dailyCounts } from "../../analytics/daily_counts.ts";
import { formatCost, formatCount, formatDuration, formatPercentage, sum } from "../../analytics/figures.ts";
import { type Grouping, GROUPINGS } from "../../analytics/grouping.ts";
import { describeSkipped, type TaskLog } from "../../analytics/read_log.ts";
import { runTotals } from "../../analytics/run_totals.ts";
import { selectLog } from "../../analytics/select_log.ts";
import { stateStats } from "../../analytics/state_stats.ts";
import { groupFigures, TASK_FIGURES } from "../../analytics/tables.ts";
import { taskStats } from "../../analytics/task_stats.ts";
import { PROJECT_TYPES } from "../../domain/project_type.ts";
import { capitalise } from "../../platform/wording.ts";
import { Chart, type ChartProps } from "../components/chart.tsx";
import { Choices, TypeFilter } from "../components/controls.tsx";
import { FigureTable } from "../components/figure_table.tsx";
import { Layout } from "../components/layout.tsx";
import { Card, EmptyState, Warnings } from "../components/panels.tsx";
import { historyPath, withQuery } from "../links.ts";
import type { Visit } from "../visit.ts";

const PERIODS = ["7", "30", "90", "0"];
const CHARTED_GROUPS = 10;
const LISTED_GROUPS = 20;

type Tokens = Pick<Group, "name" | "tokens_in" | "tokens_out" | "cache_read" | "cache_write">;

const TOKEN_SERIES = {
  "In": (row: Tokens): number => row.tokens_in,
  "Out": (row: Tokens): number => row.tokens_out,
  "Cache read": (row: Tokens): number => row.cache_read,
  "Cache write": (row: Tokens): number => row.cache_write,
};

export const AnalyticsPage: FC<{ visit: Visit }> = ({ visit: { host, config, query } }) => {
  const days = PERIODS.find((period) => period === query.days) ?? "30";
  const type = PROJECT_TYPES.find((name) => name === query.type);
  const by = GROUPINGS.find((name) => name === query.by) ?? "agent";
  const linkTo = (change: Visit["query"]): string => withQuery("/analytics", { days, type, by, ...change });
  const { tasks, skipped, since } = selectLog(host, config, { days: Number(days), type });
  const periods = PERIODS.map((period) => ({
    text: period === "0" ? "All time" : `${period} days`,
    href: linkTo({ days: period }),
    current: period === days,
  }));
  return (
    <Layout title="Analytics" section="analytics" hasCharts={tasks.length > 0}>
      <div class="heading">
        <h1>Analytics</h1>
        <div class="inline">
          <Choices label="Period" choices={periods} />
          <TypeFilter type={type} linkTo={(type) => linkTo({ type })} />
        </div>
      </div>
      <Warnings messages={skipped > 0 ? [describeSkipped(skipped)] : []} />
      {tasks.length === 0
        ? (
          <EmptyState icon="graph" title="No activity in this period">
            <p>Figures appear here as tasks are opened and agents run.</p>
          </EmptyState>
        )
        : (
          <>
            <Activity tasks={tasks} daily={dailyCounts(tasks, since, host.now())} />
            <AgentCharts tasks={tasks} />
            <Breakdown groups={breakdown(tasks, by)} by={by} linkTo={(by) => `${linkTo({ by })}#breakdown`} />
            <Card title="Top tasks by tokens">
              <GroupTable by="task" groups={breakdown(tasks, "task").slice(0, CHARTED_GROUPS)} />
            </Card>
          </>
        )}
    </Layout>
  );
};

const Activity: FC<{ tasks: TaskLog[]; daily: DailyCount[] }> = ({ tasks, daily }) => {
  const totals = runTotals(
    tasks.flatMap(({ events }) => events.filter((event) => event.type === "agent_run_finished")),
  );
  const projects = taskStats(tasks);
  const year = daily.length > 365 ? "numeric" : undefined;
  const dayFormat = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", year, timeZone: "UTC" });
  const tiles = [
    [
      "Tasks opened",
      formatCount(sum(projects.map((row) => row.opened))),
      `${sum(projects.map((row) => row.closed))} of them closed`,
    ],
    ["Agent runs", formatCount(totals.runs), totals.runs > 0 ? `${formatDuration(totals.avg_run_s)} on average` : ""],
    ["Tokens", formatCount(totals.tokens_total), `${formatCount(totals.cache_read)} from the cache`],
    ["Cost", formatCost(totals.cost), "where reported"],
  ];
  return (
    <>
      <dl class="tiles">
        {tiles.map(([name, value, note]) => (
          <div class="card">
            <dt>{name}</dt>
            <dd>
              {value}
              <small>{note}</small>
            </dd>
          </div>
        ))}
      </dl>
      <Card title="Tasks per day" aside={<span class="detail">UTC</span>}>
        <div class="card-body">
          <Chart
            kind="columns"
            rows={daily}
            label={(row) => dayFormat.format(new Date(row.day))}
            series={{ Opened: (row) => row.opened, Closed: (row) => row.closed }}
            format={formatCount}
          />
        </div>
        {projects.length > 0 && <FigureTable figures={TASK_FIGURES} rows={projects} />}
      </Card>
    </>
  );
};

const AgentCharts: FC<{ tasks: TaskLog[] }> = ({ tasks }) => {
  const agents = agentStats(tasks).filter((row) => row.runs > 0).map((row) => ({ ...row, name: row.agent }));
  const models = breakdown(tasks, "model").slice(0, CHARTED_GROUPS);
  const states = stateStats(tasks).map((row) => ({ ...row, name: row.state }));
  return (
    <div class="cards charts">
      <BarCard title="Tokens per agent" rows={agents} series={TOKEN_SERIES} format={formatCount} />
      <BarCard title="Tokens per model" rows={models} series={TOKEN_SERIES} format={formatCount} />
      <BarCard title="Cost per agent" rows={agents} series={{ Cost: (row) => row.cost }} format={formatCost} />
      <BarCard title="Cost per model" rows={models} series={{ Cost: (row) => row.cost }} format={formatCost} />
      <BarCard
        title="Cache hit rate"
        rows={agents}
        series={{ Hits: (row) => row.cache_hit_pct }}
        format={formatPercentage}
        max={100}
      />
      <BarCard
        title="Average run time"
        rows={agents}
        series={{ Average: (row) => row.avg_run_s }}
        format={formatDuration}
      />
      <BarCard
        title="Average time per state"
        rows={states}
        series={{ Average: (row) => row.avg_dwell_s }}
        format={formatDuration}
      />
    </div>
  );
};

function BarCard<Row extends { name: string }>(
  { title, ...chart }: { title: string } & Omit<ChartProps<Row>, "kind" | "label">,
): ReturnType<FC> {
  return (
    <Card title={title}>
      <div class="card-body">
        <Chart kind="bars" label={(row) => row.name} {...chart} />
      </div>
    </Card>
  );
}

const Breakdown: FC<{ groups: Group[]; by: Grouping; linkTo(by: Grouping): string }> = ({ groups, by, linkTo }) => {
  const choices = GROUPINGS.map((name) => ({ text: capitalise(name), href: linkTo(name), current: name === by }));
  return (
    <Card title="Breakdown" aside={<Choices label="Group by" choices={choices} />} id="breakdown">
      <div class="card-body">
        <Chart
          kind="bars"
          rows={largestAndRest(groups)}
          label={(row) => row.name}
          series={TOKEN_SERIES}
          format={formatCount}
        />
      </div>
      {groups.length > 0 && <GroupTable by={by} groups={groups.slice(0, LISTED_GROUPS)} />}
    </Card>
  );
};

const GroupTable: FC<{ by: Grouping; groups: Group[] }> = ({ by, groups }) =>
  groups.length === 0 ? <p class="card-body muted">No agent finished a run in this period.</p> : (
    <FigureTable
      figures={groupFigures(by)}
      rows={groups}
      linkOf={by === "task" ? (row) => historyPath(row.name) : undefined}
    />
  );

function largestAndRest(groups: readonly Group[]): readonly Tokens[] {
  const rest = groups.slice(CHARTED_GROUPS);
  if (rest.length === 0) return groups;
  const total = (field: Exclude<keyof Tokens, "name">): number => sum(rest.map((group) => group[field]));
  return [...groups.slice(0, CHARTED_GROUPS), {
    name: "(other)",
    tokens_in: total("tokens_in"),
    tokens_out: total("tokens_out"),
    cache_read: total("cache_read"),
    cache_write: total("cache_write"),
  }];
}
