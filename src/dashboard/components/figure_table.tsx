import type { FC } from "hono/jsx";
import type { Figure } from "../../analytics/tables.ts";

interface FigureTableProps<Row> {
  figures: readonly Figure<Row>[];
  rows: readonly Row[];
  linkOf?(row: Row): string;
}

export function FigureTable<Row>({ figures, rows, linkOf }: FigureTableProps<Row>): ReturnType<FC> {
  const [name, ...numbers] = figures;
  const classOf = ({ dropOrder }: Figure<Row>): string | undefined => dropOrder ? "minor" : undefined;
  return (
    <div class="scrolls">
      <table class="figures">
        <thead>
          <tr>{figures.map((figure) => <th scope="col" class={classOf(figure)}>{figure.title}</th>)}</tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              <th scope="row">{linkOf ? <a class="link" href={linkOf(row)}>{name?.cell(row)}</a> : name?.cell(row)}</th>
              {numbers.map((figure) => <td class={classOf(figure)}>{figure.cell(row)}</td>)}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
