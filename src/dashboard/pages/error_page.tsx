import type { FC } from "hono/jsx";
import { hintOf, messageOf } from "../../platform/errors.ts";
import { Layout } from "../components/layout.tsx";
import { EmptyState } from "../components/panels.tsx";
import { NotFoundError } from "../visit.ts";

export const ErrorPage: FC<{ error: unknown }> = ({ error }) => {
  const isMissing = error instanceof NotFoundError;
  const title = isMissing ? "Not found" : "This page cannot be shown";
  return (
    <Layout title={title} live={!isMissing}>
      <EmptyState icon={isMissing ? "inbox" : "alert"} title={title}>
        <p role="alert">{messageOf(error)}</p>
        {hintOf(error) && <p>{hintOf(error)}</p>}
        <a class="button" href="/">Go to the board</a>
      </EmptyState>
    </Layout>
  );
};
