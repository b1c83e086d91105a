import echarts from "echarts/dist/echarts.common.min.js" with { type: "text" };
import idiomorph from "idiomorph/dist/idiomorph.min.js" with { type: "text" };
import baseCss from "./assets/base.css" with { type: "text" };
import boardCss from "./assets/board.css" with { type: "text" };
import charts from "./assets/charts.js" with { type: "text" };
import controlsCss from "./assets/controls.css" with { type: "text" };
import dialogs from "./assets/dialogs.js" with { type: "text" };
import filter from "./assets/filter.js" with { type: "text" };
import logo from "./assets/logo.svg" with { type: "text" };
import menus from "./assets/menus.js" with { type: "text" };
import page from "./assets/page.js" with { type: "text" };
import refresh from "./assets/refresh.js" with { type: "text" };
import reportsCss from "./assets/reports.css" with { type: "text" };
import theme from "./assets/theme.js" with { type: "text" };

export interface Asset {
  type: string;
  text: string;
}

const script = (text: string): Asset => ({ type: "text/javascript", text });

/** All that a browser loads besides the pages, by its name below `/assets/`. */
export const ASSETS: ReadonlyMap<string, Asset> = new Map(Object.entries({
  "style.css": { type: "text/css", text: [baseCss, controlsCss, boardCss, reportsCss].join("\n") },
  "logo.svg": { type: "image/svg+xml", text: logo },
  "charts.js": script(charts),
  "dialogs.js": script(dialogs),
  "echarts.js": script(echarts),
  "filter.js": script(filter),
  "idiomorph.js": script(idiomorph),
  "menus.js": script(menus),
  "page.js": script(page),
  "refresh.js": script(refresh),
  "theme.js": script(theme),
}));
