import type { Desktop } from "../../support/mod.ts";
import { type Cell, type Client, median } from "../bench.ts";
import type { Args, Door } from "../every_door.ts";

/** Calls through each door for one figure. */
const ROUNDS = Number(Deno.env.get("BENCH_ROUNDS") ?? 1);

/** `args` gets the run's number, so that a change can differ from the last. `before` is not timed. */
export interface Input {
  label: string;
  args?: Args | ((run: number) => Args);
  before?: (run: number) => Promise<unknown>;
}

/** What a group of commands is timed with. */
export interface Stage {
  desktop: Desktop;
  call: Client["call"];
  timings: Timings;
}

export interface Timing {
  command: string;
  label: string;
  /** By door, in ms. */
  times: Record<string, number>;
}

export class Timings {
  constructor(private readonly doors: Record<string, Door>, readonly all: Timing[] = []) {}

  /** The same table, filled through other doors. */
  through(doors: Record<string, Door>): Timings {
    return new Timings(doors, this.all);
  }

  async add(command: string, ...inputs: Input[]): Promise<void> {
    for (const { label, args = {}, before } of inputs) {
      let run = 0;
      const once = async (door: Door): Promise<number> => {
        await before?.(run);
        const given = typeof args === "function" ? args(run) : args;
        run++;
        return await door(command, given).catch((cause) => {
          throw new Error(`${command} failed on ${label}`, { cause });
        });
      };
      await once(Object.values(this.doors)[0]!);
      const times: Timing["times"] = {};
      for (const [name, door] of Object.entries(this.doors)) {
        times[name] = median(await Array.fromAsync({ length: ROUNDS }, () => once(door)));
      }
      this.all.push({ command, label, times });
    }
  }

  get header(): string[] {
    return ["Command", "Input", ...Object.keys(this.doors)];
  }

  get rows(): Cell[][] {
    return this.all.map(({ command, label, times }) => [
      `\`${command}\``,
      label,
      ...Object.keys(this.doors).map((door) => times[door] ?? ""),
    ]);
  }
}
