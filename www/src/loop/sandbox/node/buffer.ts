import { customInspect } from "../inspect.js";
import { invalidArgument } from "./errors.js";

const latin1 = (text: string): number[] => Array.from(text, (char) => char.charCodeAt(0));
const hexPairs = (bytes: Uint8Array): string[] => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0"));

function encode(text: string, encoding = "utf8"): Iterable<number> {
  if (encoding === "hex") return (text.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
  if (encoding === "base64") return latin1(atob(text));
  return /^utf-?8$/i.test(encoding) ? new TextEncoder().encode(text) : latin1(text);
}

/** As much of Node's Buffer as reading a file or a socket calls for. */
export class Bytes extends Uint8Array {
  static create(value: unknown, encoding?: string): Bytes {
    if (typeof value === "string") return new Bytes(encode(value, encoding));
    if (Array.isArray(value) || value instanceof Uint8Array || value instanceof ArrayBuffer)
      return new Bytes(value as number[]);
    throw invalidArgument("data", "of type string or an instance of Buffer, TypedArray, or DataView", value);
  }

  static alloc(size: number, fill = 0): Bytes {
    return new Bytes(size).fill(fill);
  }

  static concat(parts: Uint8Array[]): Bytes {
    return new Bytes(parts.flatMap((part) => [...part]));
  }

  static isBuffer(value: unknown): boolean {
    return value instanceof Bytes;
  }

  static byteLength(value: unknown, encoding?: string): number {
    return Bytes.create(value, encoding).length;
  }

  override toString(encoding = "utf8", start = 0, end = this.length): string {
    const part = this.subarray(start, end);
    if (/^utf-?8$/i.test(encoding)) return new TextDecoder().decode(part);
    if (encoding === "hex") return hexPairs(part).join("");
    const text = Array.from(part, (byte) => String.fromCharCode(byte)).join("");
    return encoding === "base64" ? btoa(text) : text;
  }

  equals(other: Uint8Array): boolean {
    return this.length === other.length && this.every((byte, i) => byte === other[i]);
  }

  toJSON(): object {
    return { type: "Buffer", data: [...this] };
  }

  [customInspect](): string {
    const rest = this.length - 50;
    return `<Buffer ${hexPairs(this.subarray(0, 50)).join(" ")}${rest > 0 ? ` ... ${rest} more byte${rest > 1 ? "s" : ""}` : ""}>`;
  }
}

Object.defineProperties(Bytes, { name: { value: "Buffer" }, from: { value: Bytes.create } });
