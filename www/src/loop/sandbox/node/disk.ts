import { Bytes } from "./buffer.js";
import { coded, invalidArgument } from "./errors.js";
import { home, path } from "./path.js";

const failures = {
  ENOENT: [-2, "no such file or directory"],
  EBADF: [-9, "bad file descriptor"],
  EEXIST: [-17, "file already exists"],
  EISDIR: [-21, "illegal operation on a directory"],
  ENOTEMPTY: [-39, "directory not empty"],
} as const;

const firstDescriptor = 20;

export type FileName = string | URL;
type Options = string | { encoding?: string; flag?: string; recursive?: boolean; force?: boolean };

function fail(code: keyof typeof failures, syscall: string, name: FileName): never {
  const [errno, text] = failures[code];
  throw coded(Object.assign(new Error(`${code}: ${text}, ${syscall} '${name}'`), { errno }), code, {
    syscall,
    path: String(name),
  });
}

export function locate(name: FileName): string {
  if (name instanceof URL) return name.pathname;
  if (typeof name !== "string") throw invalidArgument("path", "of type string or an instance of Buffer or URL", name);
  return path.resolve(name);
}

const settings = (options?: Options): Exclude<Options, string> =>
  typeof options === "string" ? { encoding: options } : (options ?? {});

/** Files in memory. Each public method is the `fs` function of that name, done at once. */
export class Disk {
  /** A folder holds no bytes. */
  readonly #entries = new Map<string, Bytes | null>([
    ["/", null],
    [home, null],
    ["/tmp", null],
  ]);

  readonly #descriptors: string[] = [];

  readFile(name: FileName, options?: Options): Bytes | string {
    const bytes = this.#find(name, "open") ?? fail("EISDIR", "read", name);
    const { encoding } = settings(options);
    return encoding ? bytes.toString(encoding) : new Bytes(bytes);
  }

  writeFile(name: FileName, data: unknown, options?: Options): void {
    const { encoding, flag = "w" } = settings(options);
    const old = this.#entries.get(this.#place(name, "open"));
    if (old === null) fail("EISDIR", "open", name);
    if (old && flag.includes("x")) fail("EEXIST", "open", name);
    const bytes = Bytes.create(data, encoding);
    this.#entries.set(locate(name), old && flag.includes("a") ? Bytes.concat([old, bytes]) : bytes);
  }

  appendFile(name: FileName, data: unknown, options?: Options): void {
    this.writeFile(name, data, { ...settings(options), flag: "a" });
  }

  stat(name: FileName): object {
    const bytes = this.#find(name, "stat");
    return { size: bytes?.length ?? 4096, isFile: () => !!bytes, isDirectory: () => !bytes };
  }

  access(name: FileName): void {
    this.#find(name, "access");
  }

  readdir(name: FileName): string[] {
    this.#find(name, "scandir");
    return this.#below(name)
      .filter((each) => path.dirname(each) === locate(name))
      .map((each) => path.basename(each))
      .sort();
  }

  mkdir(name: FileName, options?: Options): void {
    const { recursive } = settings(options);
    if (this.exists(name) && recursive) return;
    if (this.exists(name)) fail("EEXIST", "mkdir", name);
    if (recursive) this.mkdir(path.dirname(locate(name)), options);
    this.#entries.set(this.#place(name, "mkdir"), null);
  }

  mkdtemp(prefix: string): string {
    const name = prefix + Math.random().toString(36).slice(2, 8);
    this.mkdir(name);
    return name;
  }

  copyFile(from: FileName, to: FileName): void {
    this.writeFile(to, this.#find(from, "copyfile"));
  }

  rename(from: FileName, to: FileName): void {
    this.#find(from, "rename");
    const [source, target] = [locate(from), this.#place(to, "rename")];
    for (const each of [source, ...this.#below(from)]) {
      const entry = this.#entries.get(each) ?? null;
      this.#entries.delete(each);
      this.#entries.set(target + each.slice(source.length), entry);
    }
  }

  unlink(name: FileName): void {
    if (!this.#find(name, "unlink")) fail("EISDIR", "unlink", name);
    this.#entries.delete(locate(name));
  }

  rmdir(name: FileName): void {
    if (this.readdir(name).length) fail("ENOTEMPTY", "rmdir", name);
    this.#entries.delete(locate(name));
  }

  rm(name: FileName, options?: Options): void {
    const { force, recursive } = settings(options);
    if (force && !this.#entries.has(locate(name))) return;
    if (!this.#find(name, "lstat") && !recursive) fail("EISDIR", "rm", name);
    for (const each of [locate(name), ...this.#below(name)]) this.#entries.delete(each);
  }

  /** Returns a descriptor, which stands for the file's name in any other function. */
  open(name: FileName, flag: unknown = "r"): number {
    if (/[wa]/.test(String(flag))) this.writeFile(name, "", { flag: String(flag) });
    this.#find(name, "open");
    return this.#descriptors.push(locate(name)) + firstDescriptor - 1;
  }

  close(descriptor: number): void {
    delete this.#descriptors[descriptor - firstDescriptor];
  }

  nameOf(file: FileName | number): FileName {
    return typeof file === "number"
      ? (this.#descriptors[file - firstDescriptor] ?? fail("EBADF", "open", String(file)))
      : file;
  }

  exists(name: FileName): boolean {
    return this.#entries.has(locate(name));
  }

  #find(name: FileName, syscall: string): Bytes | null {
    return this.exists(name) ? (this.#entries.get(locate(name)) ?? null) : fail("ENOENT", syscall, name);
  }

  /** The full name for a new entry, whose folder must exist. */
  #place(name: FileName, syscall: string): string {
    return this.#entries.get(path.dirname(locate(name))) === null ? locate(name) : fail("ENOENT", syscall, name);
  }

  #below(name: FileName): string[] {
    const prefix = locate(name).replace(/\/?$/, "/");
    return [...this.#entries.keys()].filter((each) => each.startsWith(prefix) && each !== prefix);
  }
}
