import { AgentDesktop } from "../../mod.ts";
import { type Desktop, EXECUTABLE, type Json } from "../support/mod.ts";

export type Cell = string | number;

/** Calls the daemon from this process, and gives the `data`. */
export interface Client {
  call(command: string, args?: Record<string, unknown>): Promise<Json>;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[sorted.length >> 1]! + sorted[(sorted.length - 1) >> 1]!) / 2;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** Three significant figures or so. */
export function figure(value: number): string {
  if (Number.isNaN(value)) return "not measured";
  const digits = Number.isInteger(value) || Math.abs(value) >= 100 ? 0 : Math.abs(value) >= 1 ? 1 : 2;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** What a section measures and reports with. Everything is printed as Markdown. */
export class Bench {
  readonly targets: [text: string, measured: string, met: string][] = [];

  table(title: string, header: readonly string[], rows: readonly (readonly Cell[])[]): void {
    const line = (cells: readonly Cell[]): string =>
      `| ${cells.map((cell) => typeof cell === "number" ? figure(cell) : cell.replaceAll("|", "\\|")).join(" | ")} |`;
    console.log([`\n### ${title}\n`, line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n"));
  }

  note(text: string): void {
    console.log(`\n${text}`);
  }

  /** Adds a line to the closing table of targets. */
  target(text: string, measured: Cell, met: boolean): void {
    this.targets.push([text, typeof measured === "number" ? figure(measured) : measured, met ? "yes" : "**no**"]);
  }

  /** The median time of `work` in ms, after one run to warm up. */
  async time(work: () => unknown, runs = 9): Promise<number> {
    await work();
    const times = [];
    for (let run = 0; run < runs; run++) times.push(await timed(work));
    return median(times);
  }

  client({ name, outside, dir }: Desktop): Client {
    return new AgentDesktop({ executable: EXECUTABLE, env: outside.options.env, cwd: dir, desktop: name }) as Client;
  }
}
