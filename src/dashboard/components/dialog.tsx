import type { FC, PropsWithChildren } from "hono/jsx";
import { Icon } from "./icon.tsx";
import { ErrorNotice } from "./panels.tsx";

type DialogProps = PropsWithChildren<{
  title: string;
  subtitle?: string;
  /** Without it the dialog only informs. */
  submit?: { action: string; label: string; dangerous?: boolean };
  error?: unknown;
}>;

/** The content of the page's one `<dialog>`. */
export const Dialog: FC<DialogProps> = ({ title, subtitle, submit, error, children }) => (
  <form method="post" action={submit?.action}>
    <header>
      <div>
        <h2 id="dialog-title">{title}</h2>
        {subtitle && <p class="muted">{subtitle}</p>}
      </div>
      <button type="button" class="button small quiet" data-dismiss aria-label="Dismiss">
        <Icon name="close" />
      </button>
    </header>
    {children}
    {error !== undefined && <ErrorNotice error={error} />}
    <footer>
      <button type="button" class="button" data-dismiss>{submit ? "Cancel" : "OK"}</button>
      {submit && (
        <button type="submit" class={submit.dangerous ? "button danger" : "button primary"}>{submit.label}</button>
      )}
    </footer>
  </form>
);

type TickProps = PropsWithChildren<{ name: string; value?: string; checked?: boolean; required?: boolean }>;

export const Tick: FC<TickProps> = ({ children, ...input }) => (
  <label class="tick">
    <input type="checkbox" {...input} />
    <span>{children}</span>
  </label>
);
