declare module "wasm_exec";

declare module "*.txt" {
  const text: string;
  export default text;
}
