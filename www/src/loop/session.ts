// What the screen shows lives in the address, so that a link carries the program and reload keeps the place.
import { useEffect, useRef, useState } from "preact/hooks";
import { hrefWith, navigate, type Params, useRoute } from "../app/route.js";
import type { Host } from "../gen/loop.js";
import { type Lesson, lessons } from "./lessons.js";

export interface Session {
  lesson: Lesson;
  code: string;
  edited: boolean;
  view: Host | "both";
  module: boolean;
  clicks: string;
  predicting: boolean;
  params: URLSearchParams;
}

/** The parameters that belong to one recording, and mean nothing for another. */
export const freshStart: Params = { "step-browser": "", "step-node": "", "flip-browser": "", "flip-node": "" };

export function useSession(): Session {
  const { params } = useRoute();
  const lesson = lessons.find(({ id }) => id === params.get("lesson")) ?? lessons[0];
  const view = params.get("model");
  return {
    lesson,
    code: params.get("code") ?? lesson.code,
    edited: params.has("code"),
    view: view === "browser" || view === "node" || view === "both" ? view : lesson.model,
    module: params.has("module") ? params.get("module") === "yes" : lesson.module,
    clicks: params.get("clicks") ?? lesson.clicks,
    predicting: params.has("predict"),
    params,
  };
}

export function change(params: Params, replace = false): void {
  navigate(hrefWith(params), { replace });
}

/** The numbers in a list as someone would type it, or undefined if it holds anything else. */
export function numbers(text: string | null): number[] | undefined {
  const list = (text?.replaceAll("ms", " ").match(/[^\s,;]+/g) ?? []).map(Number);
  return list.every((n) => n >= 0 && n < 2 ** 31) ? list : undefined;
}

/**
 * A value from the address that changes too fast to be written back each time: browsers refuse many history updates in
 * a row. `save` is called once it has rested, or when the user turns to something else. A change of `scope` drops it.
 */
export function useDraft<T>(saved: T, save: (value: T) => void, rest: number, scope = ""): [T, (value: T) => void] {
  const [draft, setDraft] = useState<{ value: T; scope: string }>();
  const latest = useRef(save);
  latest.current = save;
  useEffect(() => {
    if (draft?.scope !== scope) return;
    const listening = new AbortController();
    const drop = (): void => {
      clearTimeout(timer);
      listening.abort();
      setDraft((current) => (current === draft ? undefined : current));
    };
    const commit = (): void => {
      drop();
      latest.current(draft.value);
    };
    const timer = setTimeout(commit, rest);
    addEventListener("focusout", commit, { signal: listening.signal });
    addEventListener("hashchange", ({ isTrusted }) => isTrusted && drop(), { signal: listening.signal });
    return () => {
      clearTimeout(timer);
      listening.abort();
    };
  }, [draft, scope]);
  return [draft?.scope === scope ? draft.value : saved, (value) => setDraft({ value, scope })];
}
