import type { JSX, TargetedEvent } from "preact";
import { useRef } from "preact/hooks";
import { importWARC } from "../api/export.js";
import { TaskStatus, useTask } from "./task.js";

/** Asks for a WARC file, and stores it as a crawl. */
export function ImportButton({ onImported }: { onImported(id: string): void }): JSX.Element {
  const { task, start, cancel } = useTask("import");
  const picker = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void => {
    const file = input.files?.[0];
    input.value = ""; // So that choosing the same file again is a change.
    if (!file) return;
    start(async (watch) => {
      const crawl = await importWARC(file, watch).catch((cause: Error) => {
        throw new Error(`${file.name} was not imported: ${cause.message}`, { cause });
      });
      if (picker.current) onImported(crawl.id); // Unless the user has gone on to another screen.
      return `Imported ${file.name}.`;
    });
  };
  return (
    <div class="export-action row">
      <button type="button" aria-disabled={task.running} onClick={() => task.running || picker.current?.click()}>
        Import a WARC
      </button>
      <input ref={picker} type="file" accept=".warc,.gz" aria-label="WARC file" hidden onChange={take} />
      <TaskStatus task={task} cancel={cancel} verb="Import" />
    </div>
  );
}
