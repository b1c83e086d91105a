import type { FC } from "hono/jsx";
import { Card } from "../components/panels.tsx";

export const PromptCard: FC<{ prompt: string | null }> = ({ prompt }) =>
  prompt
    ? (
      <Card title="Prompt">
        <div class="card-body">
          <pre class="block">{prompt}</pre>
        </div>
      </Card>
    )
    : null;
