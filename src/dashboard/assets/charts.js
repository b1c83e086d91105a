// Draws each element with `data-chart`, as described by components/chart.tsx.

for (const element of document.querySelectorAll("[data-chart]")) {
  const data = JSON.parse(element.dataset.chart);
  if (data.kind === "bars") element.style.height = `${data.labels.length * 32 + (data.series.length > 1 ? 40 : 8)}px`;
  const chart = globalThis.echarts.init(element);
  const draw = () => chart.setOption(optionsFor(element, data));
  // An observer reports the first size too.
  new ResizeObserver(() => {
    chart.resize();
    draw();
  }).observe(element);
  addEventListener("themechange", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

function optionsFor(element, data) {
  const colour = (name) => resolveColour(element, name);
  const text = { color: colour("muted"), fontSize: 12, fontFamily: getComputedStyle(element).fontFamily };
  const hasLegend = data.series.length > 1;
  const categories = { type: "category", data: data.labels, axisTick: { show: false } };
  const series = data.series.map(({ name, values }) => ({
    type: "bar",
    name,
    data: values,
    barMaxWidth: 16,
    barMinWidth: 0.5,
  }));
  const common = {
    animation: false,
    color: [1, 2, 3, 4].map((number) => colour(`series-${number}`)),
    legend: {
      show: hasLegend,
      top: 2,
      left: 0,
      padding: 0,
      icon: "circle",
      itemWidth: 9,
      itemGap: 10,
      selectedMode: false,
      textStyle: text,
    },
    tooltip: {
      trigger: "axis",
      confine: true,
      axisPointer: { type: "shadow", shadowStyle: { color: "rgb(128 128 128 / 0.12)" } },
      backgroundColor: colour("surface"),
      borderColor: colour("border"),
      formatter: ([{ dataIndex }]) => tooltipFor(data, dataIndex),
    },
  };
  const top = hasLegend ? 32 : 4;
  if (data.kind === "columns") {
    return {
      ...common,
      grid: { top: top + 8, right: 16, bottom: 24, left: 4 },
      xAxis: { ...categories, axisLabel: text, axisLine: { lineStyle: { color: colour("border") } } },
      yAxis: { type: "value", minInterval: 1, axisLabel: text, splitLine: { lineStyle: { color: colour("border") } } },
      series,
    };
  }
  const width = Math.min(240, element.clientWidth * 0.36);
  return {
    ...common,
    grid: { top, right: 0, bottom: 4, left: 0 },
    xAxis: { type: "value", show: false, max: data.max ?? "dataMax" },
    yAxis: [
      { ...categories, inverse: true, axisLine: { show: false }, axisLabel: { ...text, width, overflow: "truncate" } },
      {
        ...categories,
        inverse: true,
        axisLine: { show: false },
        data: data.totals,
        axisLabel: { ...text, color: colour("text") },
      },
    ],
    series: series.map((one) => ({ ...one, stack: "total" })),
  };
}

/** A canvas cannot read the style sheet's variables, so the browser is asked what one comes to. */
function resolveColour(element, name) {
  element.style.color = `var(--${name})`;
  return getComputedStyle(element).color;
}

/** Built from elements, since a label is the user's text. */
function tooltipFor({ labels, series }, index) {
  const line = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const tooltip = Object.assign(document.createElement("div"), { className: "chart-tooltip" });
  tooltip.append(
    line("strong", labels[index]),
    ...series.map(({ name, texts }) => line("div", `${name}: ${texts[index]}`)),
  );
  return tooltip;
}
