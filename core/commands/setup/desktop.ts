import { z } from "zod";
import type { Deadline } from "../../../platform/deadline.ts";
import { DESKTOP_NAME, type DesktopRecord, type ExecResult, type PrivateDesktops } from "../../../platform/desktops.ts";
import { DesktopError, invalidArgs } from "../../../platform/errors.ts";
import { applyChange } from "../../actions/pipeline.ts";
import type { ActionResult } from "../../actions/result.ts";
import { flag, optionalText, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineChange, defineCommand } from "../../command.ts";
import { disposition } from "../../envelope.ts";
import { environmentOf, programArgument, variablesArg, workingFolder } from "../apps/program_args.ts";

/** Time after a command's own limit in which to kill it and say so. */
const KILL_MS = 2000;

const name = z.string().regex(DESKTOP_NAME, "must be 1-64 letters, digits, _ or -").describe("The desktop's name");

const size = z.string().regex(/^\d+x\d+$/, "must be WIDTHxHEIGHT").transform((text) => text.split("x").map(Number))
  .refine((sides) => sides.every((side) => side >= 200 && side <= 16384), "each side must be 200 to 16384");

function desktopsOf({ engine }: Call): PrivateDesktops {
  if (!engine.desktops) throw new DesktopError("PLATFORM_NOT_SUPPORTED", "Private desktops exist only on Linux");
  engine.stateRoot.open();
  return engine.desktops;
}

export interface DesktopData {
  name: string;
  display: string;
  size: string;
  window_manager: string;
  attended: boolean;
  share_home: boolean;
  home?: string;
  pid: number;
  started_at: number;
  env: Record<string, string>;
}

function describe(desktop: DesktopRecord): DesktopData {
  return {
    name: desktop.name,
    display: desktop.env.DISPLAY!,
    size: `${desktop.width}x${desktop.height}`,
    window_manager: desktop.windowManager,
    attended: desktop.attended,
    share_home: desktop.shareHome,
    home: desktop.env.HOME,
    pid: desktop.pid,
    started_at: desktop.startedAt,
    env: desktop.env,
  };
}

/** Makes a change whose `work` only returns once its effect is there. It holds up no change to an app. */
async function carryOut<T>(
  call: Call,
  label: string,
  work: (deadline: Deadline) => Promise<T>,
): Promise<[T, Pick<ActionResult, "disposition" | "expectations">]> {
  let value: T;
  const { disposition, expectations } = await applyChange(call, {
    route: "system",
    unlocked: true,
    plan: { label, deliver: async (deadline) => void (value = await work(deadline)) },
    verify: () => Promise.resolve({ outcome: "verified", details: {} }),
  });
  return [value!, { disposition, expectations }];
}

const NOT_NEEDED = { disposition: disposition("not_delivered") };

export const desktopStart = defineChange({
  name: "desktop start",
  summary: "Start a private, invisible desktop (Linux); use it with --desktop NAME",
  capability: "apps",
  args: {
    name,
    size: size.optional().describe("The screen's size (1920x1080)"),
    window_manager: programArgument.min(1).optional().describe("A window manager's command, or none"),
    share_home: flag("Let apps use your home folder, and so your settings and logins"),
    attended: flag("Treat it as a person's desktop, where real input needs a flag"),
    ...timeoutArg(30_000),
  },
  positionals: ["name"],
  async run(call, args) {
    const desktops = desktopsOf(call);
    const { size: [width, height] = [], window_manager: windowManager, share_home: shareHome, attended } = args;
    if (windowManager !== undefined && !desktops.windowManagers.includes(windowManager)) call.require("shell");
    const options = { width, height, windowManager, shareHome, attended, baseEnv: call.origin.env };
    const [desktop, outcome] = await carryOut(call, "start desktop", (deadline) =>
      // A start that fails clears away all that it began.
      desktops.start(args.name, options, deadline).catch((thrown) => {
        throw DesktopError.from(thrown).with({ delivery: "not_delivered" });
      }));
    return { ...describe(desktop), started: desktop.started, ...desktop.started ? outcome : NOT_NEEDED };
  },
  text: ({ name, display, started }) =>
    `${name} ${started ? "started" : "is running"} on ${display}; add --desktop ${name}`,
});

export const desktopList = defineCommand({
  name: "desktop list",
  summary: "List the private desktops that are running",
  capability: "none",
  isDefault: true,
  args: {},
  run: (call) => ({ desktops: desktopsOf(call).list().map(describe) }),
  text: ({ desktops }) =>
    desktops.map(({ name, display, size }) => `${name} ${display} ${size}`).join("\n") || "(none)",
});

function execRecord({ exitCode, stdout, stderr, truncated }: ExecResult): ExecData {
  return { exit_code: exitCode, stdout, stderr, truncated: truncated || undefined };
}

export interface ExecData {
  pid?: number;
  exit_code?: number;
  stdout?: string;
  stderr?: string;
  truncated?: true;
}

export const desktopExec = defineChange({
  name: "desktop exec",
  summary: "Run a command on a private desktop: desktop exec NAME -- COMMAND...",
  capability: "shell",
  args: {
    name,
    command: z.array(programArgument).min(1).describe("The program and its arguments"),
    detach: flag("Leave it running, and give its pid"),
    env: variablesArg,
    cwd: optionalText("Its working folder"),
    ...timeoutArg(60_000),
  },
  positionals: ["name", "command"],
  timeoutMs: ({ timeout_ms }) => timeout_ms + KILL_MS,
  async run(call, args) {
    const desktops = desktopsOf(call);
    const desktop = desktops.find(args.name);
    if (!desktop) {
      throw invalidArgs(`No private desktop named ${JSON.stringify(args.name)} is running`, {
        suggestion: `agent-desktop desktop start ${args.name}`,
        details: { kind: "desktop_not_running" },
      });
    }
    const cwd = await workingFolder(call, args.cwd);
    const request = { command: args.command, baseEnv: call.origin.env, env: environmentOf(args.env ?? []), cwd };
    const [data, outcome] = await carryOut(
      call,
      "exec",
      async (deadline): Promise<ExecData> =>
        args.detach
          ? { pid: desktops.spawn(desktop, request) }
          : execRecord(await desktops.exec(desktop, request, deadline.within(args.timeout_ms))),
    );
    return { ...data, ...outcome };
  },
});

export const desktopStop = defineChange({
  name: "desktop stop",
  summary: "Stop a private desktop, and every program on it",
  capability: "apps",
  args: { name, purge: flag("Also delete its home folder, with whatever was saved there"), ...timeoutArg(30_000) },
  positionals: ["name"],
  async run(call, args) {
    const desktops = desktopsOf(call);
    const [stopped, outcome] = await carryOut(call, "stop desktop", async (deadline) => {
      const stopped = await desktops.stop(args.name, deadline);
      if (args.purge) await desktops.purge(args.name, deadline);
      return stopped;
    });
    return { name: args.name, stopped, ...stopped || args.purge ? outcome : NOT_NEEDED };
  },
});
