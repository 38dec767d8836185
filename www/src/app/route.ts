// The place in the app lives in the URL's fragment, as `#/screen/part?name=value`, so that back, forward and reload
// keep it on any static server.
import { useEffect, useState } from "preact/hooks";

export interface Route {
  path: string[];
  params: URLSearchParams;
}

/** Parameters to set. An empty or undefined one is left out. */
export type Params = Record<string, string | undefined>;

export function currentRoute(): Route {
  const [, path = "", query = ""] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { path: path.split("/").filter(Boolean), params: new URLSearchParams(query) };
}

export function href(path: string[], params: Params = {}): string {
  const query = new URLSearchParams(Object.entries(params).filter((entry): entry is [string, string] => !!entry[1]));
  return `#/${path.join("/")}${query.size ? `?${query}` : ""}`;
}

/** The current address with some parameters changed. */
export function hrefWith(changes: Params): string {
  const { path, params } = currentRoute();
  return href(path, { ...Object.fromEntries(params), ...changes });
}

/** Goes to an address. `replace` is for changes too small to deserve a step in the history, such as typing. */
export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = (): void => setRoute(currentRoute());
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
