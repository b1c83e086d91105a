import type { FC, PropsWithChildren } from "hono/jsx";
import { PROJECT_TYPES, type ProjectType } from "../../domain/project_type.ts";
import type { Host } from "../../platform/host.ts";
import { collapseHome } from "../../platform/paths.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { capitalise } from "../../platform/wording.ts";
import { isWebAddress } from "../links.ts";
import { Icon, type IconName } from "./icon.tsx";

/** With `showLabel` unset it is an icon alone, and the label is only read out. */
export const CopyButton: FC<{ text: string; label: string; showLabel?: boolean }> = ({ text, label, showLabel }) => (
  <button type="button" class={showLabel ? "button small" : "button small quiet"} data-copy={text} aria-label={label}>
    <Icon name="copy" />
    <Icon name="check" />
    <Icon name="close" />
    {showLabel && label}
  </button>
);

export const Command: FC<{ text: string }> = ({ text }) => (
  <span class="command">
    {/* Word by word, so that a line does not break inside a flag. */}
    <code>{text.split(/( )/).map((word) => word === " " ? word : <span>{word}</span>)}</code>
    <CopyButton text={text} label="Copy the command" />
  </span>
);

/** The tilde stays outside the quotes, where the shell expands it. */
export const CdCommand: FC<{ host: Host; path: string }> = ({ host, path }) => {
  const short = collapseHome(path, host.env);
  return <Command text={short.startsWith("~/") ? `cd ~/${shellQuote(short.slice(2))}` : shellQuote("cd", path)} />;
};

export const OutsideLink: FC<PropsWithChildren<{ url: string | null | undefined }>> = ({ url, children }) =>
  url && isWebAddress(url) ? <a href={url} target="_blank" rel="noreferrer">{children}</a> : <span>{children}</span>;

type MenuProps = PropsWithChildren<{ id: string; label: string; icon: IconName; class: string }>;

export const Menu: FC<MenuProps> = ({ id, label, icon, class: buttonClass, children }) => (
  <>
    <button type="button" id={`${id}-button`} class={buttonClass} popovertarget={id} aria-label={label}>
      <Icon name={icon} />
    </button>
    <div id={id} class="menu" popover="auto">{children}</div>
  </>
);

interface Choice {
  text: string;
  href: string;
  current: boolean;
}

export const Choices: FC<{ label: string; choices: readonly Choice[] }> = ({ label, choices }) => (
  <nav class="choices" aria-label={label}>
    {choices.map(({ text, href, current }) => <a href={href} aria-current={current ? "true" : undefined}>{text}</a>)}
  </nav>
);

type TypeFilterProps = { type: ProjectType | undefined; linkTo(type: ProjectType | undefined): string };

export const TypeFilter: FC<TypeFilterProps> = ({ type, linkTo }) => (
  <Choices
    label="Project type"
    choices={[undefined, ...PROJECT_TYPES].map((choice) => ({
      text: capitalise(choice ?? "all"),
      href: linkTo(choice),
      current: choice === type,
    }))}
  />
);
