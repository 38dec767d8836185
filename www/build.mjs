// Bundles src/ into dist/. Run by `make build`, which passes the path of the toolchain's wasm_exec.js.
import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const list = (dir) => readdirSync(dir).sort();
const common = { bundle: true, minify: true, target: "es2022", logLevel: "warning" };

for (const name of list("dist").filter((name) => name.endsWith(".js"))) rmSync(`dist/${name}`);
cpSync("static", "dist", { recursive: true });
writeFileSync("dist/spinneret.d.ts", 'export * from "./types/spinneret.js";\n');

await Promise.all([
  // The app and the API share chunks, and so one engine. Chunks stay beside the wasm files that they load.
  build({
    ...common,
    entryPoints: { spinneret: "src/spinneret.ts", app: "src/app/main.tsx" },
    outdir: "dist",
    format: "esm",
    splitting: true,
    loader: { ".txt": "text" },
  }),
  build({
    ...common,
    entryPoints: ["src/classic/*.ts"],
    outdir: "dist",
    format: "iife",
    alias: { wasm_exec: process.argv[2] },
  }),
  build({
    ...common,
    stdin: {
      contents: list("src/styles")
        .map((name) => `@import "./${name}";`)
        .join(""),
      resolveDir: "src/styles",
      loader: "css",
    },
    outfile: "dist/app.css",
  }),
]);
