import { z } from "zod";
import type { AppInfo, Launched, LaunchPlan } from "../../../platform/apps.ts";
import type { Endpoint } from "../../../platform/browser.ts";
import { Deadline } from "../../../platform/deadline.ts";
import { DesktopError, hasCode, ignoring } from "../../../platform/errors.ts";
import type { WindowInfo } from "../../../platform/windows.ts";
import { focusWindow } from "../../actions/focus.ts";
import { applyChange } from "../../actions/pipeline.ts";
import { requireHeaded } from "../../actions/routes.ts";
import { flag, milliseconds, optionalText } from "../../args.ts";
import type { Call } from "../../call.ts";
import { type ArgsOf, defineChange } from "../../command.ts";
import { until } from "../../conditions/until.ts";
import { type Disposition, disposition } from "../../envelope.ts";
import { Guards } from "../../guards/guards.ts";
import { renderFields } from "../../render.ts";
import { attend, isListed, namesOf, type WindowRecord, windowRecord } from "../../scope.ts";
import { observe } from "../../tree/view.ts";
import { Arrival } from "./arrival.ts";
import { environmentOf, programArgument, variablesArg, workingFolder } from "./program_args.ts";

const POLL_MS = 100;
/** A window is mapped a moment before its tree can be read. One that never gets a tree is not waited for longer. */
const TREE_GRACE_MS = 3000;
/** How long a running copy gets to open a window for what was handed over to it. */
const HAND_OVER_MS = 3000;

const launchArgs = {
  app: programArgument.min(1).describe("A name, desktop or bundle id, command or path"),
  args: z.array(programArgument).max(256).optional().describe("An argument for it"),
  env: variablesArg,
  cwd: optionalText("Its working folder"),
  no_attach: flag("Start it even if it is running"),
  new_window: flag("Always give a fresh window"),
  activate: flag("Raise it and give it the focus; needs --headed"),
  cdp: z.int().min(0).max(65535).optional().describe("Open a DevTools endpoint on this loopback port; 0 picks one"),
  timeout: milliseconds.default(30_000).describe("Time limit in ms"),
};

type LaunchArgs = ArgsOf<typeof launchArgs>;

export interface LaunchData {
  app: string;
  pid: number;
  process_instance?: string;
  disposition: Disposition;
  /** The window was already open. */
  attached: boolean;
  window?: WindowRecord;
  renderer?: "chromium";
  suggestion?: string;
  cdp?: Endpoint;
}

async function copiesOf(call: Call, { names }: LaunchPlan, pid?: number): Promise<AppInfo[]> {
  const wanted = names.map((name) => name.toLowerCase());
  return (await call.platform.apps.list(call.deadline))
    .filter((app) => app.pid === pid || namesOf(app).some((name) => wanted.includes(name)));
}

async function windowsOfCopies(call: Call, copies: readonly AppInfo[]): Promise<WindowInfo[]> {
  if (copies.length === 0) return [];
  return (await call.platform.windows.list({ pids: copies.map(({ pid }) => pid) }, call.deadline)).filter(isListed);
}

/** An app is on the accessibility bus before each of its windows is. One that may not be read cannot be asked. */
async function hasTree(call: Call, window: WindowInfo, deadline: Deadline): Promise<boolean> {
  if (!window.accessible) return false;
  try {
    using _view = await observe(call, window, { extent: "node", deadline: deadline.within(TREE_GRACE_MS) });
    return true;
  } catch (error) {
    return hasCode(error, "POLICY_DENIED");
  }
}

/** The window that the launch brought up, or the old one that took over. Undefined if the app shows none in time. */
async function awaitWindow(
  call: Call,
  plan: LaunchPlan,
  launched: Launched,
  old: readonly WindowInfo[],
  args: LaunchArgs,
  onCopies: (copies: readonly AppInfo[]) => Promise<void>,
): Promise<WindowInfo | undefined> {
  let exit: { status: number; handOver: Deadline } | undefined;
  launched.exited.then((status) => exit = { status, handOver: Deadline.after(HAND_OVER_MS) }, () => {});
  let treeless: { window: WindowInfo; grace: Deadline } | undefined;
  const deadline = call.deadline.within(call.deadline.remainingMs * 0.95);
  const found = await until(call, { deadline, once: args.timeout === 0, pollMs: POLL_MS }, async (watch) => {
    await watch();
    const copies = await copiesOf(call, plan, launched.pid);
    await onCopies(copies);
    const windows = await windowsOfCopies(call, copies);
    const opened = windows.filter(({ id, visible }) => visible !== false && !old.some((window) => window.id === id));
    for (const window of opened) if (await hasTree(call, window, deadline)) return window;
    if (opened[0] && opened[0].id !== treeless?.window.id) {
      treeless = { window: opened[0], grace: Deadline.after(TREE_GRACE_MS) };
    }
    if (opened[0]) return treeless!.grace.expired ? opened[0] : undefined;
    if (exit && exit.status !== 0) {
      throw new DesktopError(
        "APP_UNRESPONSIVE",
        `${JSON.stringify(args.app)} exited with status ${exit.status} before it showed a window`,
        {
          delivery: "delivered_unverified",
          suggestion: "Run it in a shell, or on a private desktop with desktop exec, to see what it prints",
          details: { process_state: "exited", exit_status: exit.status },
        },
      );
    }
    return exit?.handOver.expired && !args.new_window ? windows[0] : undefined;
  }).catch(ignoring("TIMEOUT"));
  return found ?? treeless?.window;
}

async function activate(call: Call, window: WindowInfo): Promise<void> {
  const plan = { label: "focus window", deliver: (deadline: Deadline) => focusWindow(call, window, deadline) };
  await applyChange(call, { route: "system", plan, window, keepsFocus: true, preliminary: true });
}

function describe(call: Call, window: WindowInfo): Pick<LaunchData, "app" | "pid" | "process_instance" | "window"> {
  const shown = call.engine.service(Guards).allows(call, "read", window) ? window : { ...window, title: "" };
  return {
    app: window.appName,
    pid: window.pid,
    process_instance: window.processInstance,
    window: windowRecord(shown),
  };
}

function launchText({ disposition, window, attached, pid, app: _, process_instance: __, ...rest }: LaunchData): string {
  return [
    `launch: ${disposition.delivery}`,
    attached && "Attached to a window that was already open, which may hold the person's work",
    renderFields({ ...window ? { window } : { pid }, ...rest }),
  ].filter(Boolean).join("\n");
}

export const launch = defineChange({
  name: "launch",
  summary: "Start an app, or attach to it if it is running, without taking the focus",
  capability: "apps",
  args: launchArgs,
  positionals: ["app"],
  flags: { args: "arg" },
  bareFlags: { cdp: 0 },
  timeoutMs: ({ timeout }) => timeout,
  text: launchText,
  async run(call, args): Promise<LaunchData> {
    const { engine, platform, deadline } = call;
    const { args: given = [], env = [], cdp: port } = args;
    if (args.activate) requireHeaded(call, "focus_steal");
    if (port !== undefined) call.require("browser");
    const cwd = await workingFolder(call, args.cwd);
    const endpoint = port === undefined ? undefined : await engine.browser.prepareEndpoint(port, given, deadline);
    const plan = await platform.apps.planLaunch({
      app: args.app,
      args: endpoint?.args ?? given,
      baseEnv: call.origin.env,
      env: environmentOf(env),
      cwd,
      activate: args.activate === true,
      newWindow: args.new_window === true,
    }, deadline);
    if (plan.arbitrary || given.length > 0 || env.length > 0) call.require("shell");

    const copies = await copiesOf(call, plan);
    const old = await windowsOfCopies(call, copies);
    const { renderer } = plan;
    if (endpoint && copies.length > 0 && !given.some((arg) => arg.startsWith("--user-data-dir"))) {
      throw new DesktopError("ACTION_FAILED", "The app is running, and only a fresh launch can open an endpoint", {
        suggestion: `agent-desktop close-app ${JSON.stringify(copies[0]!.name)}`,
        details: { kind: "cdp_requires_fresh_launch" },
      });
    }
    // Arguments, such as a file to open, would be lost on a copy that is only attached to.
    const running = !args.no_attach && !args.new_window && !endpoint && given.length + env.length === 0
      ? old[0]
      : undefined;
    if (running) {
      call.require("apps", running);
      if (args.activate) await activate(call, running);
      const delivery = args.activate ? "delivered_verified" : "not_delivered";
      return { ...describe(call, attend(call, running)), disposition: disposition(delivery), attached: true, renderer };
    }

    let launched: Launched | undefined;
    let window: WindowInfo | undefined;
    let failure: unknown;
    // A running copy that is handed a file raises its old window. A new window can come before its app is listed.
    const pids = new Set(copies.map(({ pid }) => pid));
    using arrival = args.activate
      ? undefined
      : await Arrival.watch(call, ({ pid, appName }) =>
        pid === launched?.pid || launched?.started?.(pid) || pids.has(pid) || plan.names.some((name) =>
          name.toLowerCase() === appName.toLowerCase()
        ));
    const onCopies = async (copies: readonly AppInfo[]): Promise<void> => {
      for (const { pid } of copies) pids.add(pid);
      await arrival?.putBack();
    };
    const result = await applyChange(call, {
      route: "system",
      app: { name: args.app, aliases: plan.names },
      plan: { label: plan.label, deliver: async (limit) => void (launched = await plan.start(limit)) },
      unlocked: true,
      verifyMs: deadline.remainingMs,
      async verify() {
        window = await awaitWindow(call, plan, launched!, old, args, onCopies).catch((error) => void (failure = error));
        if (window) attend(call, window);
        return window
          ? { outcome: "verified", details: {} }
          : { outcome: "unverified", reason: "insufficient_evidence" };
      },
    });
    await arrival?.putBack();
    try {
      if (failure) throw failure;
      if (!window && (args.activate || args.new_window)) throw deadline.error("waiting for the app's window");
      if (args.activate) await activate(call, window!);
      const cdp = await endpoint?.connect(launched!.pid, deadline);
      const [now] = window ? await platform.windows.list({ id: window.id }, Deadline.after(1000)).catch(() => []) : [];
      return {
        ...window ? describe(call, now ?? window) : { app: args.app, pid: launched!.pid },
        disposition: result.disposition,
        attached: old.some(({ id }) => id === window?.id),
        renderer,
        suggestion: window ? undefined : "It has shown no window yet: agent-desktop wait --event window-opened",
        cdp,
        ...result.expectations && { expectations: result.expectations },
      };
    } catch (error) {
      throw DesktopError.from(error).with({ delivery: "delivered_unverified" });
    }
  },
});
