import { type JSX, render } from "preact";
import { useEffect } from "preact/hooks";
import { distURL } from "../api/worker.js";
import CrawlScreen from "../crawl/screen.js";
import { Loaded, useAsync } from "../ui/async.js";
import { href, useRoute } from "./route.js";

interface Screen {
  name: string;
  title: string;
  load(): Promise<{ default: () => JSX.Element }>;
}

const home: Screen = { name: "crawl", title: "Crawl", load: async () => ({ default: CrawlScreen }) };
const screens: Screen[] = [
  home,
  { name: "patterns", title: "Patterns", load: () => import("../patterns/screen.js") },
  { name: "loop", title: "Event loop", load: () => import("../loop/screen.js") },
];

function Content({ screen }: { screen: Screen }): JSX.Element {
  const module = useAsync(screen.load, []);
  useEffect(() => {
    document.title = `${screen.title} · Spinneret`;
  }, [screen]);
  return <Loaded of={module}>{({ default: View }) => <View />}</Loaded>;
}

function App(): JSX.Element {
  const { path } = useRoute();
  const screen = screens.find(({ name }) => name === path[0]) ?? home;
  return (
    <>
      <header class="masthead">
        <a class="brand" href={href([home.name])}>
          <img src={distURL("icon.svg").href} alt="" width="24" height="24" />
          Spinneret
        </a>
        <nav aria-label="Screens">
          {screens.map((each) => (
            <a key={each.name} href={href([each.name])} aria-current={each === screen ? "page" : undefined}>
              {each.title}
            </a>
          ))}
        </nav>
      </header>
      <main>
        <Content key={screen.name} screen={screen} />
      </main>
    </>
  );
}

// check.js has already raised an alert if the app cannot run here.
const root = document.getElementById("app");
if (root && !root.querySelector("[role=alert]")) {
  root.replaceChildren();
  render(<App />, root);
}
