import type { Host } from "../gen/loop.js";
import awaiting from "./lessons/await.txt";
import channels from "./lessons/channels.txt";
import clicks from "./lessons/clicks.txt";
import cooperate from "./lessons/cooperate.txt";
import coroutines from "./lessons/coroutines.txt";
import emit from "./lessons/emit.txt";
import frames from "./lessons/frames.txt";
import immediate from "./lessons/immediate.txt";
import nextTick from "./lessons/next-tick.txt";
import nextTickModule from "./lessons/next-tick-module.txt";
import pool from "./lessons/pool.txt";
import ports from "./lessons/ports.txt";
import socket from "./lessons/socket.txt";
import spider from "./lessons/spider.txt";
import stack from "./lessons/stack.txt";
import starvation from "./lessons/starvation.txt";
import styles from "./lessons/styles.txt";
import timersPromises from "./lessons/timers-promises.txt";
import tour from "./lessons/tour.txt";

export interface Lesson {
  id: string;
  title: string;
  model: Host;
  module: boolean;
  clicks: string;
  /** A few sentences, with code between backticks. */
  text: string;
  code: string;
}

/** A lesson's file has `name: value` lines, a blank line, its text, a line of `---`, and its code. */
function read([id, file]: [string, string]): Lesson {
  const [, head = "", text = "", code = ""] = /^(.*?)\n\n(.*?)\n---\n(.*)$/s.exec(file) ?? [];
  const { title, model, module, clicks = "" } = Object.fromEntries(head.split("\n").map((line) => line.split(": ")));
  return { id, title, model, module: module === "true", clicks, text, code: code.trimEnd() };
}

const group = (title: string, files: Record<string, string>): { title: string; lessons: Lesson[] } => ({
  title,
  lessons: Object.entries(files).map(read),
});

export const chapters = [
  group("In the browser", {
    tour,
    stack,
    cooperate,
    "timers-promises": timersPromises,
    await: awaiting,
    clicks,
    frames,
  }),
  group("In Node", {
    "next-tick": nextTick,
    "next-tick-module": nextTickModule,
    starvation,
    immediate,
    pool,
    socket,
    emit,
  }),
  group("Patterns", { styles, coroutines, ports, channels, spider }),
];

export const lessons = chapters.flatMap((chapter) => chapter.lessons) as [Lesson, ...Lesson[]];
