/** `open`, `screencapture` and `osascript`. Each gives its exit status. */
import { encode } from "fast-png";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { banner } from "./apps.ts";
import { DISPLAYS, type Mac } from "./mac.ts";

const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;

export const TOOLS: Record<
  string,
  (mac: Mac, args: string[], env: Record<string, string>) => number | Promise<number>
> = {
  async open(mac, args, env) {
    const split = args.includes("--args") ? args.indexOf("--args") : args.length;
    const { values, positionals } = parseArgs({
      args: args.slice(0, split),
      options: { g: flag, n: flag, a: text },
      allowPositionals: true,
    });
    mac.opened.push(...positionals);
    if (!values.a) return 0;
    const name = basename(values.a, ".app");
    const running = values.n ? undefined : [...mac.apps.values()].find((app) => app.name === name);
    const app = running ?? await mac.launch(name, args.slice(split + 1), env);
    if (!values.g) mac.activate(app);
    return 0;
  },

  screencapture(mac, args) {
    const options = { x: flag, o: flag, t: text, l: text, R: text };
    const { values, positionals: [path] } = parseArgs({ args, options, allowPositionals: true });
    const window = mac.visible.find((view) => String(view.window!.number) === values.l);
    const [x, , pointsWide, pointsHigh] = values.R?.split(",").map(Number) ?? window?.screenFrame ?? [];
    if (x === undefined) return 1;
    if (!window && mac.appKit.panels.size > 0) mac.faults.push("The overlay is in a picture of the screen");
    const { scale } = DISPLAYS[x >= DISPLAYS[2].frame[0]! ? 2 : 1];
    const shadow = window && !values.o ? 100 : 0;
    const [width, height] = [(pointsWide! + shadow) * scale, (pointsHigh! + shadow) * scale];
    const data = new Uint8Array(width * height * 4).fill(255);
    data.set([200, 100, 50, 255]);
    Deno.writeFileSync(path!, encode({ width, height, data }, { zlib: { level: 1 } }));
    return 0;
  },

  osascript(mac, args) {
    const [title, body] = args.slice(args.indexOf("--") + 1);
    banner(mac.app("NotificationCenter"), "Script Editor", title!, body!);
    return 0;
  },
};
