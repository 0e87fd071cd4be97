/** Times the commands for the screen, windows, the clipboard and sessions, each on a small and a large input. */
import { type Desktop, startDesktop } from "../support/mod.ts";
import { type Bench, type Cell, type Client, median, timed } from "./bench.ts";

const RUNS = 5;

type Args = Record<string, unknown>;

/** `args` gets the run's number, so that a change can differ from the last. `before` is not timed. */
interface Input {
  label: string;
  args: Args | ((run: number) => Args);
  before?: (run: number) => Promise<unknown>;
}

class Timings {
  readonly rows: Cell[][] = [];

  constructor(private readonly client: Client) {}

  async add(command: string, ...inputs: [small: Input, large?: Input]): Promise<void> {
    const cells: Cell[] = [];
    for (const input of inputs) cells.push(input!.label, await this.time(command, input!));
    this.rows.push([`\`${command}\``, ...cells, ...inputs.length < 2 ? ["", ""] : []]);
  }

  private async time(command: string, { args, before }: Input): Promise<number> {
    const times = [];
    for (let run = 0; run <= RUNS; run++) {
      await before?.(run);
      times.push(await timed(() => this.client.call(command, typeof args === "function" ? args(run) : args)));
    }
    return median(times.slice(1));
  }
}

async function againstImport(bench: Bench, desktop: Desktop, scene: string): Promise<Cell[]> {
  const ours = await bench.time(() => desktop.cli.ok("screenshot", "ours.png"), RUNS);
  const theirs = await bench.time(() => desktop.output("import", "-silent", "-window", "root", "theirs.png"), RUNS);
  const kibibytes = (file: string): number => Math.round(Deno.statSync(desktop.path(file)).size / 1024);
  bench.target(
    `A full-HD screenshot of ${scene} is no slower than \`import\``,
    `${(theirs / ours).toFixed(1)}x`,
    ours <= theirs,
  );
  return [scene, ours, kibibytes("ours.png"), theirs, kibibytes("theirs.png")];
}

async function timeInput(timings: Timings, { call }: Client, { x, y }: { x: number; y: number }): Promise<void> {
  // Clicks on one spot are kept apart in time, so each run takes another.
  const at = (run: number): Args => ({ xy: `${x + run % 2 * 40},${y}` });
  await timings.add("mouse-move", { label: "40 pixels", args: at }, {
    label: "across the screen",
    args: (run) => ({ xy: run % 2 ? "1910,1070" : "5,5" }),
  });
  await timings.add("mouse-click", { label: "1 click", args: at }, {
    label: "100 clicks",
    args: (run) => ({ ...at(run), count: 100 }),
  });
  await timings.add("mouse-wheel", { label: "1 notch", args: { x, y, dy: 1 } }, {
    label: "100 notches",
    args: { x, y, dy: 100 },
  });
  const buttons: [Input, Input] = [{ label: "left", args: at(0) }, {
    label: "with 2 modifiers",
    args: { ...at(0), modifiers: ["ctrl", "shift"] },
  }];
  const keys: [Input, Input] = [{ label: "shift", args: { combo: "shift" } }, {
    label: "a key that the layout lacks",
    args: { combo: "ctrl+ж" },
  }];
  for (const [device, inputs] of [["mouse", buttons], ["key", keys]] as const) {
    for (const [timedHalf, otherHalf] of [["down", "up"], ["up", "down"]]) {
      const after = (input: Input): Input => ({
        ...input,
        before: () => call(`${device}-${otherHalf}`, input.args as Args),
      });
      await timings.add(`${device}-${timedHalf}`, after(inputs[0]), after(inputs[1]));
      for (const { args } of inputs) await call(`${device}-up`, args as Args);
    }
  }
}

async function timeWindows(timings: Timings, { call }: Client, small: Args, large: Args): Promise<void> {
  const both = (command: string, args: (run: number) => Args = () => ({}), undo?: string): Promise<void> => {
    const on = (label: string, scope: Args): Input => ({
      label,
      args: (run) => ({ ...scope, ...args(run) }),
      before: async () => undo && await call(undo, scope),
    });
    return timings.add(command, on("a small window", small), on("a full-screen window", large));
  };
  for (const command of ["screenshot", "look"]) {
    await both(command, () => ({ output_path: "window.png" }), "focus-window");
  }
  await timings.add("screenshot", { label: "a covered window", args: { ...small, output_path: "window.png" } });
  await both("move-window", (run) => ({ x: run % 2 * 10, y: 30 }));
  await timings.add(
    "resize-window",
    { label: "a small window", args: (run) => ({ ...small, width: 900 + run * 10, height: 600 }) },
    { label: "a full-screen window", args: (run) => ({ ...large, width: 1850 + run * 10, height: 1000 }) },
  );
  await timings.add(
    "focus-window",
    { label: "a small window", args: small, before: () => call("focus-window", large) },
    { label: "a full-screen window", args: large, before: () => call("focus-window", small) },
  );
  await both("minimize", undefined, "restore");
  await both("restore", undefined, "minimize");
  await both("maximize", undefined, "restore");
}

async function timeClipboard(timings: Timings, { call }: Client): Promise<void> {
  const [word, book] = [{ text: "word" }, { text: "word ".repeat(100_000) }];
  const [icon, photo] = [{ image: "icon.png" }, { image: "photo.png" }];
  const holding = (label: string, content: Args, args: Args): Input => ({
    label,
    args,
    before: () => call("clipboard-set", content),
  });
  const asImage = { format: "image", out: "pasted.png" };
  await timings.add("clipboard-set", { label: "a word", args: word }, { label: "500 kB of text", args: book });
  await timings.add("clipboard-set", { label: "an icon", args: icon }, { label: "a full-HD photo", args: photo });
  await timings.add("clipboard-get", holding("a word", word, {}), holding("500 kB of text", book, {}));
  await timings.add("clipboard-get", holding("an icon", icon, asImage), holding("a full-HD photo", photo, asImage));
  await timings.add("clipboard-clear", holding("a word", word, {}), holding("a full-HD photo", photo, {}));
}

export default async function (bench: Bench): Promise<void> {
  await using desktop = await startDesktop();
  const client = bench.client(desktop);
  const call: Client["call"] = (command, args) => client.call(command, args);
  const timings = new Timings(client);
  const [small, large] = [
    await desktop.fixture("gtk3"),
    await desktop.fixture("gtk3", { name: "large", title: "Large" }),
  ];
  const [smallScope, largeScope] = [{ window_id: small.windowId }, { window_id: large.windowId }];
  await desktop.output("convert", "-seed", 1, "-size", "1920x1080", "-depth", 8, "plasma:", "photo.png");
  await desktop.output("convert", "photo.png", "-resize", "32x32", "icon.png");

  const scenes = [await againstImport(bench, desktop, "two windows")];
  await desktop.spawn(["display", "-window", "root", "photo.png"]).finish();
  scenes.push(await againstImport(bench, desktop, "two windows on a photo"));

  await call("focus-window", smallScope);
  const pad = (await call("get", { ref_id: "group:Pad", property: "bounds", ...smallScope })).value;
  const point = { x: pad.x + 50, y: pad.y + 50 };
  await timings.add("list-displays", { label: "one display", args: {} });
  await timings.add("element-at", { label: "a small window", args: { xy: `${point.x},${point.y}` } });
  await timeInput(timings, { call }, point);
  await call("move-window", { ...largeScope, x: 0, y: 30 });
  await call("resize-window", { ...largeScope, width: 1900, height: 1040 });
  await timeWindows(timings, { call }, smallScope, largeScope);
  await timeClipboard(timings, { call });

  let closing = {};
  await timings.add("close-window", {
    label: "a small window",
    args: () => closing,
    before: async () =>
      closing = { window_id: (await desktop.fixture("gtk3", { name: "brief", title: "Brief" })).windowId },
  });
  const fresh = (app: string): Input => ({
    label: app,
    args: { app },
    before: async (run) => run > 0 && await call("close-app", { app, force: true }),
  });
  await timings.add("launch", fresh("gtk3-demo-application"), fresh("gtk3-widget-factory"));
  await call("close-app", { app: "gtk3-widget-factory", force: true });
  await timings.add("session start", { label: "traced", args: {} });

  const { session_id: session } = await call("session start");
  const traced = desktop.cli.with({ flags: ["--session", session] });
  const viaCli = (...commands: string[][]): Promise<number[]> =>
    Array.fromAsync(commands, (words) => bench.time(() => traced.ok(...words), RUNS));
  const traceCommands = [["trace", "show"], ["trace", "export"]];
  const [enable, disable, ...few] = await viaCli(
    ["cursor-overlay", "enable"],
    ["cursor-overlay", "disable"],
    ...traceCommands,
  );
  const batch = JSON.stringify(Array.from({ length: 63 }, () => ({ command: "list-displays" })));
  for (let round = 0; round < 40; round++) await traced.ok("batch", batch);
  const many = await viaCli(...traceCommands);
  timings.rows.push(
    ["`cursor-overlay enable` (CLI)", "one agent", enable!, "", ""],
    ["`cursor-overlay disable` (CLI)", "one agent", disable!, "", ""],
    ...traceCommands.map((
      words,
      at,
    ) => [`\`${words.join(" ")}\` (CLI)`, "a few events", few[at]!, "5,000 events", many[at]!]),
  );

  bench.table(
    "Commands (ms, in-process client unless marked)",
    ["Command", "Small", "ms", "Large", "ms"],
    timings.rows,
  );
  bench.table("A full-HD screenshot, whole process", ["Screen", "Ours (ms)", "KiB", "`import` (ms)", "KiB"], scenes);
}
