import type { Child, FC, PropsWithChildren } from "hono/jsx";
import { hintOf, messageOf } from "../../platform/errors.ts";
import { dialogHint } from "../dialog_hint.ts";
import { Icon, type IconName } from "./icon.tsx";
import type { Tone } from "./tone.ts";

type CardProps = PropsWithChildren<{ title: string; aside?: Child; id?: string; class?: string }>;

export const Card: FC<CardProps> = ({ title, aside, id, class: extra, children }) => (
  <section id={id} class={extra ? `card ${extra}` : "card"} aria-label={title}>
    <header>
      <h2>{title}</h2>
      {aside}
    </header>
    {children}
  </section>
);

const NOTICE_ICONS: Partial<Record<Tone, IconName>> = { good: "checkCircle", warn: "alert", bad: "alert" };

export const Notice: FC<PropsWithChildren<{ tone: Tone }>> = ({ tone, children }) => (
  <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
    <Icon name={NOTICE_ICONS[tone] ?? "info"} />
    <div>{children}</div>
  </div>
);

export const ErrorNotice: FC<{ error: unknown }> = ({ error }) => (
  <Notice tone="bad">
    <p>{messageOf(error)}</p>
    {hintOf(error) && <p class="muted">{dialogHint(hintOf(error) ?? "")}</p>}
  </Notice>
);

export const Warnings: FC<{ messages: readonly string[] }> = ({ messages }) => (
  <>
    {[...new Set(messages)].map((message) => (
      <Notice tone="warn">
        <p>{message}</p>
      </Notice>
    ))}
  </>
);

export const EmptyState: FC<PropsWithChildren<{ icon: IconName; title: string }>> = ({ icon, title, children }) => (
  <section class="card empty">
    <Icon name={icon} />
    <h2>{title}</h2>
    {children}
  </section>
);
