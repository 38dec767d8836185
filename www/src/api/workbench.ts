// The types in which a crawl answers questions. docs/workbench.md describes them.
export type { Change, Comparison, Kind as ChangeKind } from "../gen/compare.js";
export type {
  Bucket,
  Detail,
  Kind as ProblemKind,
  Link,
  Links,
  Overview,
  Problem,
  ProblemQuery,
  Query,
  Source,
  Table,
  Tally,
} from "../gen/report.js";
export type { Hit, Hits } from "../gen/search.js";
export type { Graph as SiteMap, Node as SiteMapNode } from "../gen/sitegraph.js";
export type { AskOptions, Fields } from "./results.js";
