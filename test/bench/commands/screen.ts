/** The real pointer and keyboard, windows, pictures and the clipboard. */
import type { Args } from "../every_door.ts";
import type { Input, Stage } from "./timings.ts";

async function timeInput({ timings, call }: Stage, { x, y }: { x: number; y: number }): Promise<void> {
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

async function timeWindows({ timings, call }: Stage, small: Args, large: Args): Promise<void> {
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

async function timeClipboard({ timings, call }: Stage): Promise<void> {
  const [word, book] = [{ text: "word" }, { text: "word ".repeat(25_000) }];
  const [icon, photo] = [{ image: "icon.png" }, { image: "photo.png" }];
  const holding = (label: string, content: Args, args: Args): Input => ({
    label,
    args,
    before: () => call("clipboard-set", content),
  });
  const asImage = { format: "image", out: "pasted.png" };
  await timings.add("clipboard-set", { label: "a word", args: word }, { label: "125 kB of text", args: book });
  await timings.add("clipboard-set", { label: "an icon", args: icon }, { label: "a full-HD photo", args: photo });
  await timings.add("clipboard-get", holding("a word", word, {}), holding("125 kB of text", book, {}));
  await timings.add("clipboard-get", holding("an icon", icon, asImage), holding("a full-HD photo", photo, asImage));
  await timings.add("clipboard-clear", holding("a word", word, {}), holding("a full-HD photo", photo, {}));
}

export default async function (stage: Stage): Promise<void> {
  const { desktop, call, timings } = stage;
  const small = { window_id: (await desktop.fixture("gtk3")).windowId };
  const large = { window_id: (await desktop.fixture("gtk3", { name: "large", title: "Large" })).windowId };
  await desktop.output("convert", "-seed", 1, "-size", "1920x1080", "-depth", 8, "plasma:", "photo.png");
  await desktop.output("convert", "photo.png", "-resize", "32x32", "icon.png");

  await call("focus-window", small);
  const pad = (await call("get", { ref_id: "group:Pad", property: "bounds", ...small })).value;
  for (const command of ["list-displays", "list-windows", "list-apps"]) {
    await timings.add(command, { label: "two apps on one display" });
  }
  await timeInput(stage, { x: pad.x + 50, y: pad.y + 50 });
  await call("move-window", { ...large, x: 0, y: 30 });
  await call("resize-window", { ...large, width: 1900, height: 1040 });
  await timeWindows(stage, small, large);
  await timeClipboard(stage);
}
