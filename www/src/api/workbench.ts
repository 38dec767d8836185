export type { Kind as ProblemKind, Problem, ProblemQuery, Query, Source, Table } from "../gen/report.js";
export type { AskOptions } from "./results.js";
