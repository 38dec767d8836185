import type { JSX } from "preact";
import type { Crawl, Options, Summary } from "../spinneret.js";

export interface WorkbenchProps {
  crawl: Crawl;
  /** Changes as the crawl goes on. Its `batches` grows whenever anything is stored. */
  summary: Summary;
  /** Runs something that makes requests. It asks for the login first if need be, and shows any error. */
  run(action: (options: Options) => Promise<unknown>): void;
}

export default function Workbench(_: WorkbenchProps): JSX.Element {
  return <section />;
}
