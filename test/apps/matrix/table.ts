import type { Cell } from "./run.ts";

export const TITLES = {
  gtk3: "GTK 3",
  gtk4: "GTK 4",
  qt5: "Qt 5",
  qt6: "Qt 6",
  chromium: "Chromium",
  firefox: "Firefox",
  libreoffice: "LibreOffice",
};

const WORDS = { accessibility: "tree", window: "window", refused: "**borrow**" };

export function backgroundShare(cells: readonly Cell[]): { worked: number; of: number } {
  const byDefault = cells.filter(({ mode }) => mode === "default");
  return { worked: byDefault.filter(({ outcome }) => outcome !== "refused").length, of: byDefault.length };
}

/** What happens by default, as Markdown that `deno fmt` leaves as it is. */
export function tableOf(cells: readonly Cell[]): string {
  const byDefault = cells.filter(({ mode }) => mode === "default");
  const wordFor = (row, column) => {
    const own = byDefault.filter((cell) => cell.row === row && cell.column === column);
    return [...new Set(own.map(({ outcome }) => WORDS[outcome]))].sort().join(" or ");
  };
  const rows = [
    ["Action", ...Object.values(TITLES)],
    ...[...new Set(byDefault.map(({ row }) => row))].sort().map((row) => [
      row.replace(/^[\w-]+/, "`$&`"),
      ...Object.keys(TITLES).map((column) => wordFor(row, column)),
    ]),
  ];
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  rows.splice(1, 0, widths.map((width) => "-".repeat(width)));
  const lines = rows.map((row) => `| ${row.map((text, at) => text.padEnd(widths[at])).join(" | ")} |`);
  const { worked, of } = backgroundShare(cells);
  const summary = `${worked} of ${of} cells (${Math.floor(100 * worked / of)}%) work by default, in the background.`;
  return `${lines.join("\n")}\n\n${summary}`;
}
