// Where Node breaks the lines of a printed object, array or table.

export interface Parts {
  entries: string[];
  base: string;
  open: string;
  close: string;
  indent: number;
  width: number;
  /** It is shallow enough to go on one line, if that fits. */
  flat: boolean;
  /** The array that the entries come from. Many short ones are set in columns. */
  list?: unknown[];
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

/** Sets entries in rows, aiming at a block that looks square. Returns them as they are if they do not suit it. */
function columns({ entries, indent, width }: Parts, list: unknown[]): string[] {
  const cells = /^\.\.\. \d+ more/.test(entries.at(-1) ?? "") ? entries.slice(0, -1) : entries;
  const sizes = cells.map((cell) => cell.length + 2);
  const widest = sizes.reduce((a, b) => Math.max(a, b));
  if (widest * 3 + indent >= width || (sum(sizes) / widest <= 5 && widest > 8)) return entries;
  const typical = Math.max(widest - 3 - Math.sqrt(widest - sum(sizes) / entries.length), 1);
  const count = Math.min(
    Math.round(Math.sqrt(2.5 * typical * cells.length) / typical),
    Math.floor((width - indent) / widest),
    12,
  );
  if (count <= 1) return entries;

  const widths = new Array<number>(count).fill(0);
  for (const [i, cell] of cells.entries()) widths[i % count] = Math.max(widths[i % count] ?? 0, cell.length);
  const numeric = entries.every((_, i) => typeof list[i] === "number" || typeof list[i] === "bigint");
  const rows: string[] = [];
  for (let start = 0; start < cells.length; start += count) {
    const row = cells.slice(start, start + count).map((cell, i, { length }) => {
      const size = widths[i] ?? 0;
      if (i === length - 1) return numeric ? cell.padStart(size) : cell;
      return numeric ? `${cell.padStart(size)}, ` : `${cell}, `.padEnd(size + 2);
    });
    rows.push(row.join(""));
  }
  return [...rows, ...entries.slice(cells.length)];
}

export function arrange(parts: Parts): string {
  const { entries, base, open, close, indent, width, flat, list } = parts;
  const rows = list && entries.length > 6 ? columns(parts, list) : entries;
  const head = base ? `${base} ${open}` : open;
  const length = sum(rows.map((row) => row.length + 2)) + indent + open.length + base.length + 10;
  if (
    flat &&
    rows.length === entries.length &&
    length <= width &&
    ![base, ...rows].some((text) => text.includes("\n"))
  ) {
    return `${head} ${rows.join(", ")} ${close}`;
  }
  const margin = `\n${" ".repeat(indent)}`;
  return `${head}${margin}  ${rows.join(`,${margin}  `)}${margin}${close}`;
}

/** Draws a table whose first row is its head. */
export function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, i) => Math.max(...rows.map((row) => row[i]?.length ?? 0)));
  const rule = (left: string, joint: string, right: string): string =>
    left + widths.map((size) => "─".repeat(size + 2)).join(joint) + right;
  const [head, ...body] = rows.map((row) => `│ ${widths.map((size, i) => (row[i] ?? "").padEnd(size)).join(" │ ")} │`);
  return [rule("┌", "┬", "┐"), head, rule("├", "┼", "┤"), ...body, rule("└", "┴", "┘")].join("\n");
}
