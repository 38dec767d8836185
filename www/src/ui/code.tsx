import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface CodeProps {
  value: string;
  /** What a screen reader calls it. */
  label: string;
  /** Such as `javascript()` or `go()`. It is read once, like `firstLine` and whether there is an `onChange`. */
  language: Extension;
  /** Without it the code is read-only. */
  onChange?: (value: string) => void;
  /** The line to mark and keep in view, as numbered in the gutter. */
  line?: number;
  /** `bad` marks the line as an error. */
  tone?: "bad";
  /** The number of the first line, for an excerpt. */
  firstLine?: number;
}

const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--other)" },
  { tag: [tags.string, tags.regexp], color: "var(--good)" },
  { tag: [tags.number, tags.typeName, tags.className], color: "var(--warn)" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: "var(--info)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

const setMark = StateEffect.define<DecorationSet>();
const mark = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, change) => change.effects.find((effect) => effect.is(setMark))?.value ?? marks.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Scrolls the editor alone: `scrollIntoView` would also drag the page away from the player. */
function reveal(view: EditorView, position: number): void {
  view.requestMeasure({
    read: () => view.lineBlockAt(position),
    write: ({ top, bottom }) => {
      const { scrollTop, clientHeight } = view.scrollDOM;
      if (top < scrollTop || bottom + 16 > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 2;
    },
  });
}

/** Source code with one marked line. Tab leaves the editor, so that it never traps the keyboard. */
export function Code(props: CodeProps): JSX.Element {
  const { value, label, line, tone, firstLine = 1 } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | null>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const editing = [
      history(),
      indentOnInput(),
      bracketMatching(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged && !state.doc.eq(state.toText(latest.current.value))) {
          latest.current.onChange?.(state.doc.toString());
        }
      }),
    ];
    const view = new EditorView({
      parent: parent.current ?? undefined,
      doc: value,
      extensions: [
        props.language,
        mark,
        lineNumbers({ formatNumber: (number) => String(number + firstLine - 1) }),
        syntaxHighlighting(highlighting),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        props.onChange ? editing : [EditorState.readOnly.of(true), EditorView.editable.of(false)],
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [label, firstLine]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view) return;
    if (!view.state.doc.eq(view.state.toText(value))) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: value } });
    }
    const index = (line ?? 0) - firstLine + 1;
    const from = index >= 1 && index <= view.state.doc.lines ? view.state.doc.line(index).from : undefined;
    const marked = Decoration.line({ class: `code-marked ${tone ?? ""}`, attributes: { "aria-current": "step" } });
    view.dispatch({ effects: setMark.of(from === undefined ? Decoration.none : Decoration.set(marked.range(from))) });
    if (from !== undefined && !view.hasFocus) reveal(view, from);
  }, [value, line, tone, label, firstLine]);

  return <div class="code" ref={parent} />;
}
