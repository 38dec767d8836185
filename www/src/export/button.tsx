import type { ComponentChildren, JSX } from "preact";
import { type ExportFormat, type ExportOptions, exportCrawl } from "../api/export.js";
import type { Crawl } from "../spinneret.js";
import { bytes } from "../ui/format.js";
import { save } from "./save.js";
import { TaskStatus, useTask } from "./task.js";

interface Props {
  crawl: Crawl;
  format: ExportFormat;
  options?: ExportOptions;
  primary?: boolean;
  /** The button's name, where its words alone do not tell it from its neighbours. */
  label?: string;
  disabled?: boolean;
  children: ComponentChildren;
}

/** Downloads an export, with progress and a way to cancel. */
export function ExportButton({ crawl, format, options, primary, label, disabled, children }: Props): JSX.Element {
  const { task, start, cancel } = useTask([crawl.id, format, options?.table, options?.kind].join());
  const download = (): void =>
    start(async (watch) => {
      const stream = await exportCrawl(crawl.id, format, { ...options, ...watch });
      return `Saved ${stream.name} (${bytes(await save(stream))}).`;
    });
  return (
    <div class="export-action row">
      <button
        type="button"
        class={primary ? "primary" : undefined}
        aria-label={label}
        aria-disabled={task.running}
        disabled={disabled}
        onClick={download}
      >
        {children}
      </button>
      <TaskStatus task={task} cancel={cancel} verb="Export" />
    </div>
  );
}
