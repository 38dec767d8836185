#!/usr/bin/env node
// A link check for CI. It needs Node, Chromium and the spinneret command, and no npm package.
//
//   node link-check.mjs URL ['{"external": true}']
//
// It exits with 1 if a link or an anchor is broken, and with 2 if the site could not be checked in full.
// SPINNERET and CHROME name the programs, if they are not `spinneret` and `chromium` on the PATH.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Runs in the page. */
async function check(start, options) {
  const { crawl } = await import(new URL("dist/spinneret.js", location.href));
  const site = crawl(start, options);
  const summary = await site.done;
  const problems = (await site.problems()).filter(({ kind }) => kind === "broken" || kind === "missing-anchor");
  return { summary, problems };
}

const running = [];

async function launch(command, args, stdio) {
  const child = spawn(command, args, { stdio });
  await once(child, "spawn");
  running.push({ child, closed: once(child, "exit") });
  return child;
}

/** The DevTools protocol over Chromium's pipes: JSON messages, each ended by a zero byte. */
function connect(browser) {
  const messages = (async function* () {
    let rest = "";
    for await (const chunk of browser.stdio[4].setEncoding("utf8")) {
      const parts = (rest + chunk).split("\0");
      rest = parts.pop();
      yield* parts.map((part) => JSON.parse(part));
    }
    throw new Error("Chromium exited");
  })();
  async function receive(wanted) {
    for (;;) {
      const { value } = await messages.next();
      if (value.error) throw new Error(value.error.message);
      if (wanted(value)) return value.result;
    }
  }
  const post = (method, params, sessionId, id = 1) =>
    browser.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
  return { post, receive, send: (...command) => receive(({ id }) => id === 1, post(...command)) };
}

async function run(start, options, profile) {
  const server = await launch(
    process.env.SPINNERET ?? "spinneret",
    ["-addr", "127.0.0.1:0"],
    ["ignore", "pipe", "inherit"],
  );
  const [url] = String(await once(server.stdout, "data")).match(/http:\S+\//);
  const flags = [
    "--headless",
    "--remote-debugging-pipe",
    `--user-data-dir=${profile}`,
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
  ];
  if (process.getuid?.() === 0) flags.push("--no-sandbox"); // As root, Chromium starts no other way.
  const browser = await launch(process.env.CHROME ?? "chromium", flags, ["ignore", "ignore", "ignore", "pipe", "pipe"]);

  const { post, receive, send } = connect(browser);
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
  await send("Page.enable", {}, sessionId);
  post("Page.navigate", { url }, sessionId, 2);
  await receive(({ method, params }) => method === "Page.frameNavigated" && params.frame.url === url);
  const expression = `(${check})(...${JSON.stringify([start, options])})`;
  const { result, exceptionDetails } = await send(
    "Runtime.evaluate",
    { expression, awaitPromise: true, returnByValue: true },
    sessionId,
  );
  await send("Browser.close");
  await running.at(-1).closed;
  if (exceptionDetails) throw new Error(exceptionDetails.exception.description.split("\n    at ")[0]);
  return result.value;
}

/** Crawled text must not steer the terminal. */
const print = (line) => console.log(line.replace(/\p{Cc}/gu, " "));

const profile = await mkdtemp(join(tmpdir(), "link-check-"));
try {
  const { summary, problems } = await run(process.argv[2], JSON.parse(process.argv[3] ?? "{}"), profile);
  for (const { kind, url, sources } of problems) {
    print(`${kind}: ${url}`);
    for (const { url, line, text } of sources) print(`  ${url}:${line} ${text}`);
  }
  print(`${summary.pages} URLs, ${problems.length} problems. ${summary.reason ?? ""}`);
  const blind =
    summary.state !== "done" || !summary.verdicts.ok || summary.notices?.some(({ cause }) => cause === "shell");
  process.exitCode = problems.length > 0 ? 1 : blind ? 2 : 0;
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
} finally {
  for (const { child } of running) child.kill();
  await Promise.all(running.map(({ closed }) => closed));
  await rm(profile, { recursive: true, force: true, maxRetries: 10 });
}
