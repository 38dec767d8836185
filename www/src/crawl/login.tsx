import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { engine } from "../api/engine.js";
import { Control } from "./control.js";
import { loginSettings, type Values } from "./settings.js";

/** The crawls whose credentials, if they have any, the engine is holding. */
export const loggedIn = new Set<string>();

engine.on("crash", () => loggedIn.clear());

interface Props {
  names: string[];
  onSubmit(values: Values): void;
  onCancel(): void;
}

export function LoginForm({ names, onSubmit, onCancel }: Props): JSX.Element {
  const [values, setValues] = useState<Values>({});
  return (
    <form
      class="card stack"
      aria-label="Login"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(values);
      }}
    >
      <h2>This crawl needs its login again</h2>
      <p class="muted">It was given {names.join(", ")}. Credentials are never stored.</p>
      <div class="grid">
        {loginSettings.map((setting) => (
          <Control
            key={setting.name}
            setting={setting}
            value={values[setting.name]}
            onChange={(value) => setValues((last) => ({ ...last, [setting.name]: value }))}
          />
        ))}
      </div>
      <div class="row">
        <button type="submit" class="primary">
          {Object.values(values).some(Boolean) ? "Go on" : "Go on without"}
        </button>
        <button type="button" onClick={onCancel}>
          Not now
        </button>
      </div>
    </form>
  );
}
