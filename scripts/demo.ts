/** Drives a real calculator with the built program, and prints each step. On Linux it uses a private desktop. */
import { join } from "node:path";
import { CALCULATORS, displays, type Key, refOfKey } from "../cli/setup/calculator.ts";
import type { LaunchData } from "../core/commands/apps/launch.ts";
import type { ReadData } from "../core/commands/observe/read.ts";
import type { Envelope } from "../core/envelope.ts";
import { renderText } from "../core/render.ts";

const SUM: readonly Key[] = ["6", "×", "7", "="];
const ANSWER = "42";
const MAX_LINES_SHOWN = 14;

const os = Deno.build.os === "darwin" ? "macos" : Deno.build.os === "windows" ? "windows" : "linux";
const program = join(import.meta.dirname!, "..", "dist", os === "windows" ? "agent-desktop.cmd" : "agent-desktop");
/** A state root of its own, so that the demo meets no desktop or daemon of the person's. */
const stateRoot = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "agent-desktop-demo-" }));
const desktop = os === "linux" ? ["--desktop", "demo"] : [];

let interrupted = false;

async function call<Data>(...args: string[]): Promise<Envelope<Data>> {
  const { stdout } = await new Deno.Command(program, { args, env: { AGENT_DESKTOP_HOME: stateRoot } }).output();
  return JSON.parse(new TextDecoder().decode(stdout));
}

async function step<Data>(args: string[], summarise?: (data: Data) => string): Promise<Data> {
  console.log(`\n%c$ agent-desktop ${args.join(" ")}`, "font-weight: bold");
  const envelope = await call<Data>(...args).finally(() => {
    if (interrupted) throw new Error("Interrupted");
  });
  if (!envelope.ok) throw new Error(renderText(envelope));
  const lines = (summarise?.(envelope.data) ?? renderText(envelope)).split("\n");
  const hidden = lines.splice(MAX_LINES_SHOWN);
  console.log([...lines, ...hidden.length > 0 ? [`… and ${hidden.length} more lines`] : []].join("\n"));
  return envelope.data;
}

async function calculate(): Promise<void> {
  const { window } = await step<LaunchData>(
    [...desktop, "launch", CALCULATORS[os][0]!, "--new-window"],
    ({ app, window }) => `${app} opened the window ${window?.id}`,
  );
  const scope = ["--window-id", window!.id];
  const read = (): Promise<ReadData> => step<ReadData>([...desktop, "read", ...scope], ({ text }) => text);
  const keypad = await read();
  for (const key of SUM) await step([...desktop, "click", refOfKey(keypad, key) ?? `button:${key}`]);
  await step(
    [...desktop, "wait", "--text", ANSWER, ...os === "linux" ? ["--app", window!.app_name] : []],
    () => "found",
  );
  if (!displays(await read(), ANSWER)) throw new Error(`The calculator does not show ${ANSWER}`);
  await step([...desktop, "close-window", ...scope], () => "closed");
}

// Ctrl-C ends the call in flight, which fails its step. This process lives on to clear up.
Deno.addSignalListener("SIGINT", () => interrupted = true);

try {
  if (os === "linux") {
    await step<{ display: string }>(["desktop", "start", "demo"], (it) => `An invisible desktop is on ${it.display}`);
  }
  await calculate();
  if (os === "linux") await step(["desktop", "stop", "demo"], () => "stopped");
  console.log(
    `\nThe calculator says ${SUM.join(" ")} ${ANSWER}. Next: dist/agent-desktop skills get desktop --output text`,
  );
} catch (error) {
  console.error((error as Error).message);
  Deno.exitCode = 1;
} finally {
  if (os === "linux") await call("desktop", "stop", "demo");
  await call("daemon", "stop");
  Deno.removeSync(stateRoot, { recursive: true });
}
