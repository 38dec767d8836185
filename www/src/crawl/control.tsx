import type { JSX } from "preact";
import type { Setting } from "./settings.js";

interface Props {
  setting: Setting;
  value: string | undefined;
  /** What applies while there is no value. */
  fallback?: unknown;
  onChange(value: string): void;
}

/** The labelled control for one option. */
export function Control({ setting, value, fallback = "", onChange }: Props): JSX.Element {
  const { name, label, kind, hint, choices = {} } = setting;
  const onInput = (event: { currentTarget: { value: string } }): void => onChange(event.currentTarget.value);
  const shown = value ?? String(fallback);
  if (kind === "switch") {
    return (
      <label class="crawl-switch">
        <input
          type="checkbox"
          name={name}
          checked={shown === "true"}
          onChange={(event) => onChange(String(event.currentTarget.checked))}
        />
        {label}
      </label>
    );
  }
  const typed = { id: `option-${name}`, name, value: value ?? "", placeholder: hint ?? String(fallback), onInput };
  return (
    <div class="field">
      <label for={typed.id}>{label}</label>
      {kind === "choice" && (
        <select id={typed.id} name={name} value={shown} onChange={onInput}>
          {Object.entries(choices).map(([choice, text]) => (
            <option key={choice} value={choice}>
              {text}
            </option>
          ))}
        </select>
      )}
      {kind === "number" && <input {...typed} type="number" min="0" />}
      {kind === "password" && <input {...typed} type="password" autocomplete="off" />}
      {(kind === "lines" || kind === "pairs") && <textarea {...typed} rows={2} spellcheck={false} autocomplete="off" />}
    </div>
  );
}
