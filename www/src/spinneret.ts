// The public API.
export * from "./api/loop.js";
