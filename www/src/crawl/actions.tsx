import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { href, navigate } from "../app/route.js";
import type { Crawl, Options } from "../spinneret.js";
import { Failure, toError } from "../ui/async.js";
import { LoginForm, loggedIn } from "./login.js";
import { toOptions } from "./settings.js";

export type Action = (options: Options) => Promise<unknown>;

// Kept out of the address, so that opening a link never starts anything.
const toResume = new Set<string>();

/** Shows a crawl and resumes it there, where it can ask for its login. */
export function requestResume(id: string): void {
  toResume.add(id);
  navigate(href(["crawl", id]));
}

interface Actions {
  /** Runs something that makes requests, asking for the login first if need be. */
  run(action: Action): void;
  /** Runs anything else. */
  attempt(action: () => Promise<unknown>): void;
  /** The login form or the error, when there is one. */
  feedback: JSX.Element;
}

export function useActions(crawl: Crawl): Actions {
  const [waiting, setWaiting] = useState<{ action: Action }>();
  const [error, setError] = useState<Error>();
  const names = crawl.summary?.login ?? [];

  async function attempt(action: () => Promise<unknown>): Promise<void> {
    setError(undefined);
    try {
      await action();
    } catch (thrown) {
      setError(toError(thrown));
    }
  }

  function run(action: Action): void {
    if (names.length > 0 && !loggedIn.has(crawl.id)) setWaiting({ action });
    else attempt(() => action({}));
  }

  useEffect(() => {
    crawl.on("error", setError);
    if (toResume.delete(crawl.id)) run((options) => crawl.resume(options));
    return () => crawl.off("error", setError);
  }, [crawl]);

  const feedback = (
    <>
      <Failure error={error} />
      {waiting && (
        <LoginForm
          names={names}
          onCancel={() => setWaiting(undefined)}
          onSubmit={(values) =>
            attempt(() => {
              const options = { headers: {}, ...toOptions(values) };
              crawl.once("progress", () => loggedIn.add(crawl.id));
              setWaiting(undefined);
              return waiting.action(options);
            })
          }
        />
      )}
    </>
  );
  return { run, attempt, feedback };
}
