import type { JSX } from "preact";

export default function Screen(): JSX.Element {
  return <h1>patterns</h1>;
}
