import type { JSX } from "preact";
import { engine } from "../api/engine.js";
import { useRoute } from "../app/route.js";
import type { Setup } from "../gen/engine.js";
import { open } from "../spinneret.js";
import { Failure, Loaded, useAsync } from "../ui/async.js";
import { StartForm } from "./form.js";
import { StoredCrawls } from "./list.js";
import { CrawlView } from "./view.js";

function Home({ params }: { params: URLSearchParams }): JSX.Element {
  const setup = useAsync(() => engine.call<Setup>("setup"), []);
  return (
    <div class="stack crawl-home">
      <header class="stack crawl-intro">
        <h1>Crawl a site from this tab</h1>
        <p class="muted">
          Find its broken links, take an offline copy, or pull out its data. It all stays in your browser.
        </p>
      </header>
      <Loaded of={setup}>{(ready) => <StartForm key={String(params)} setup={ready} params={params} />}</Loaded>
      <StoredCrawls />
    </div>
  );
}

function Opened({ id }: { id: string }): JSX.Element {
  const crawl = useAsync(() => open(id), [id]);
  if (!crawl.error) return <Loaded of={crawl}>{(opened) => <CrawlView crawl={opened} />}</Loaded>;
  return (
    <div class="stack crawl-home">
      <h1>This crawl cannot be opened</h1>
      <Failure error={crawl.error} />
      <p>
        A crawl lives in the browser, and at the address, where it was made. <a href="#/crawl">See the stored crawls</a>
      </p>
    </div>
  );
}

export default function Screen(): JSX.Element {
  const { path, params } = useRoute();
  return path[1] ? <Opened key={path[1]} id={path[1]} /> : <Home params={params} />;
}
