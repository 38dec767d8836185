import type { JSX } from "preact";
import { href, useRoute } from "../app/route.js";
import { FaultsView } from "./faults.js";
import { CrawlList, LiveView } from "./live.js";
import { RaceView } from "./race.js";
import { ThreadsView } from "./threads.js";

const tabs = [
  { path: [], title: "Race" },
  { path: ["break"], title: "Break it" },
  { path: ["threads"], title: "Threads" },
  { path: ["live"], title: "Live crawl" },
];

function View({ name, id }: { name?: string; id?: string }): JSX.Element {
  if (name === "break") return <FaultsView />;
  if (name === "threads") return <ThreadsView />;
  if (name === "live") return id ? <LiveView key={id} id={id} /> : <CrawlList />;
  return <RaceView />;
}

export default function PatternsScreen(): JSX.Element {
  const [, name, id] = useRoute().path;
  const current = tabs.find(({ path }) => path[0] === name) ?? tabs[0];
  return (
    <div class="stack lab">
      <div>
        <h1>One spider, six ways to schedule it</h1>
        <p class="muted">
          Every pattern takes the same steps on each URL: wait, fetch, parse, store. They differ in what runs when.
        </p>
      </div>
      <nav class="tabs" aria-label="Pattern lab">
        {tabs.map((tab) => (
          <a key={tab.title} href={href(["patterns", ...tab.path])} aria-current={tab === current ? "page" : undefined}>
            {tab.title}
          </a>
        ))}
      </nav>
      <View name={name} id={id} />
    </div>
  );
}
