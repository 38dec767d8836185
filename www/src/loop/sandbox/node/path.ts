export const home = "/lab";

function normalize(path: string): string {
  const parts: string[] = [];
  const absolute = path.startsWith("/");
  for (const part of path.split("/").filter((each) => each && each !== ".")) {
    if (part === ".." && parts.length && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".." || !absolute) parts.push(part);
  }
  return (absolute ? "/" : "") + parts.join("/") || ".";
}

function basename(path: string, suffix = ""): string {
  const name = path.split("/").findLast(Boolean) ?? "";
  return suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
}

export const path = {
  sep: "/",
  normalize,
  basename,
  isAbsolute: (path: string): boolean => path.startsWith("/"),
  join: (...parts: string[]): string => normalize(parts.filter(Boolean).join("/")),
  resolve: (...parts: string[]): string =>
    normalize(parts.reduce((all, part) => (part.startsWith("/") ? part : `${all}/${part}`), home)),
  dirname: (path: string): string => path.replace(/\/*[^/]*\/*$/, "") || (path.startsWith("/") ? "/" : "."),
  extname: (path: string): string => /.(\.[^.]*)$/.exec(basename(path))?.[1] ?? "",
};
