/** The person's rules, applied to every call from every door. */
import { DesktopError } from "../../platform/errors.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Change } from "../actions/change.ts";
import type { ActionResult } from "../actions/result.ts";
import type { Call, Caller } from "../call.ts";
import type { Capability } from "../command.ts";
import type { Engine } from "../engine.ts";
import { RecentMap } from "../recent_map.ts";
import { namesOf, windowsOf } from "../scope.ts";
import { observe, type View } from "../tree/view.ts";
import { type Approval, Approvals } from "./approvals.ts";
import { baseName, namesOfProgram, programOf } from "./callers.ts";
import { Ledger } from "./ledger.ts";
import { intentOf, outcomeOf } from "./ledger_rows.ts";
import { Pause } from "./pause.ts";
import { decide, type Policy, type Use } from "./policy.ts";
import { PolicyFile } from "./policy_file.ts";
import { questionAbout } from "./questions.ts";

/** A window with this in its title is the person's console, which no agent may read or operate. */
export const CONSOLE_TITLE = "agent-desktop console";

/** Terminals, most of which have no tree that would show it. */
const TERMINAL_APPS =
  /terminal|^(u?xterm|u?rxvt|st|alacritty|kitty|foot|wezterm.*|ghostty|konsole|tilix|terminator|kgx|ptyxis|iterm2?|warp|cmd|conhost|powershell|pwsh|mintty|putty)$/;
/** Their use is checked against the app at the point where it is known, so a grant for one app admits the command. */
const CHECKED_PER_APP: readonly Capability[] = ["read", "input", "apps", "screenshot"];

export interface Permit {
  /** Under the lock, just before delivery: checks once more, uses up any approval, and makes the intent durable. */
  begin(): Promise<{ finish(outcome: ActionResult | DesktopError): Promise<void> }>;
}

type Input = Pick<Change, "window" | "element" | "effect">;
type App = WindowInfo | NonNullable<Change["app"]>;

export class Guards {
  private readonly programs = new WeakMap<Caller["signal"], string>();
  private readonly appNames = new RecentMap<string, string[]>(512);
  private readonly hasTerminal = new RecentMap<string, boolean>(512);

  constructor(private readonly engine: Engine) {}

  private get policy(): Policy {
    return this.engine.service(PolicyFile).read();
  }

  /** The agent's program, as the OS identifies it. */
  callerOf({ caller: { pid, signal }, origin }: Call): string {
    if (!this.programs.has(signal)) {
      const chain = pid === undefined ? [] : this.engine.platform.system.processChain(pid);
      this.programs.set(signal, programOf(chain, origin.door !== "library"));
    }
    return this.programs.get(signal)!;
  }

  /** What must hold before a command's handler runs at all. */
  async admit(call: Call): Promise<void> {
    const { capability, changes, forPerson, name } = call.command;
    if (forPerson) requirePerson(call, name);
    if (capability === "none") return;
    const { policy } = this;
    if (!policy.enabled) {
      throw new DesktopError("POLICY_DENIED", "The person has turned agent-desktop off", {
        suggestion: "The person can run: agent-desktop policy set enabled true",
        details: { kind: "disabled" },
      });
    }
    this.admitCaller(call, policy);
    const forApps = policy.grant.filter(({ app }) => app !== undefined);
    const grantedForOne = CHECKED_PER_APP.includes(capability) &&
      forApps.some(({ app }) => this.allows(call, capability, { name: app! }));
    if (!grantedForOne) this.require(call, capability);
    // A menu can also be listed, which is only a read.
    if (changes && name !== "menu") this.engine.service(Pause).throwIfPaused();
    if (forApps.length === 0 && !policy.revoke.some(({ app }) => app !== undefined)) return;
    for (const app of await call.platform.apps.list(call.deadline).catch(() => [])) {
      this.appNames.set(`${app.pid} ${app.processInstance}`, [...namesOf(app), ...this.executableOf(app.pid)]);
    }
  }

  allows(call: Call, capability: Capability, app?: App): boolean {
    return this.refusal(call, capability, app) === undefined;
  }

  require(call: Call, capability: Capability, app?: App): void {
    const refusal = this.refusal(call, capability, app);
    if (refusal) throw refusal;
  }

  /** Remembers whether a window shows a terminal, so that a change to it needs no read of its own to know. */
  notice({ window, nodes, options, complete }: View): void {
    if (nodes.some(({ states }) => states.has("terminal"))) this.hasTerminal.set(window.id, true);
    else if (!options.root && options.extent !== "node" && complete) this.hasTerminal.set(window.id, false);
  }

  /** A drop is input to the window that takes it, which a terminal reads as typing. */
  async requireDrop(call: Call, window: WindowInfo): Promise<void> {
    this.require(call, "input", window);
    await this.requireShellForTerminal(call, { window, effect: { kind: "click" } });
  }

  async permit(call: Call, change: Change): Promise<Permit> {
    const ledger = this.engine.service(Ledger);
    let spentMs = 0;
    const timed = async <T>(work: () => Promise<T>): Promise<T> => {
      const began = performance.now();
      return await work().finally(() => spentMs += performance.now() - began);
    };
    const recordingRefusal = async (check: () => Promise<Approval | undefined>): Promise<Approval | undefined> => {
      try {
        return await timed(check);
      } catch (thrown) {
        const refused = {
          type: "intent",
          ...intentOf(call, this.callerOf(call), change),
          ...outcomeOf(DesktopError.from(thrown)),
        };
        await ledger.append(refused, false).catch(() => {});
        throw thrown;
      }
    };
    const readings = await readingsOf(call, change);
    const first = await recordingRefusal(async () => {
      for (const reading of readings) {
        this.requireGrants(call, reading);
        await this.requireShellForTerminal(call, reading);
      }
      return await this.approvalFor(call, readings);
    });
    const { policy: policyAtFirst } = this;
    return {
      begin: async () => {
        const approval = await recordingRefusal(async () => {
          for (const reading of readings) this.requireGrants(call, reading);
          const now = first || this.policy !== policyAtFirst ? await this.approvalFor(call, readings) : undefined;
          // Another call has used it up in the meantime, so this one asks anew.
          return now && !this.engine.service(Approvals).take(now.id) ? await this.approvalFor(call, readings) : now;
        });
        const intent = await timed(() => Promise.resolve(intentOf(call, this.callerOf(call), change, approval?.id)));
        await timed(() => ledger.append({ type: "intent", ...intent }, true));
        // The input has gone, so an outcome that cannot be written leaves the row unknown and the result as it is.
        return {
          async finish(result) {
            await timed(() => ledger.append({ type: "outcome", id: intent.id, ...outcomeOf(result) }, false)).catch(
              () => {},
            );
            call.trace("guards.cost", { duration_ms: spentMs });
          },
        };
      },
    };
  }

  private requireGrants(call: Call, { window, app, effect, route }: Change): void {
    this.engine.service(Pause).throwIfPaused();
    const target = window ?? app;
    if (call.command.capability !== "none") this.require(call, call.command.capability, target);
    if (effect) this.require(call, "input", target);
    if (route === "headed" || route === "borrowed") this.require(call, "headed", target);
  }

  private async approvalFor(call: Call, readings: readonly Change[]): Promise<Approval | undefined> {
    for (const reading of readings) {
      const question = await questionAbout(call, reading, this.policy, () => this.callerOf(call));
      if (question) return this.engine.service(Approvals).demand(question);
    }
    return undefined;
  }

  private async requireShellForTerminal(call: Call, input: Input): Promise<void> {
    if (!this.allows(call, "shell", input.window) && await this.reachesTerminal(call, input)) {
      this.require(call, "shell", input.window);
    }
  }

  /** Any input to a terminal's window counts, since a click or a shortcut can paste. Text for another field does not. */
  private async reachesTerminal(call: Call, { window, element, effect }: Input): Promise<boolean> {
    if (!window || !effect || effect.kind === "motion") return false;
    if (element?.node.states.has("terminal") || this.namesOf(window).some((name) => TERMINAL_APPS.test(name))) {
      return true;
    }
    if (!window.accessible || (element && effect.kind === "text")) return false;
    // Input with no element may follow no read at all, and the window may have opened a terminal since the last.
    const known = this.hasTerminal.get(window.id);
    if (known === undefined || (!known && !element)) call.own(await observe(call, window, { extent: "visible" }));
    return this.hasTerminal.get(window.id) === true;
  }

  private admitCaller(call: Call, { ask_new_callers: asked, caller: known }: Policy): void {
    if (asked === "none" || (asked === "attached" && !call.origin.attached) || call.origin.door === "console") return;
    const caller = this.callerOf(call);
    if (known.some(({ program }) => program === caller)) return;
    const summary = `${JSON.stringify(caller)} wants to read and operate this desktop`;
    const approvals = this.engine.service(Approvals);
    // Approving adds the caller to the policy. One that is not there has been taken out again since.
    approvals.take(approvals.demand({ reason: "caller", caller, summary, subject: caller }).id);
    approvals.demand({ reason: "caller", caller, summary, subject: caller });
  }

  private refusal(call: Call, capability: Capability, app?: App): DesktopError | undefined {
    const { policy } = this;
    const { door } = call.origin;
    const denied = (message: string, suggestion: string, kind: string): DesktopError =>
      new DesktopError("POLICY_DENIED", message, { suggestion, details: { kind, capability, retryable: false } });
    if (!policy.enabled) {
      return denied("The person has turned agent-desktop off", "agent-desktop policy show", "disabled");
    }
    if (app && "title" in app && app.title.includes(CONSOLE_TITLE)) {
      return denied("That window is the person's console", "Ask the person to do it", "own_console");
    }
    if (capability === "screenshot" && !policy.agent_screenshots && !isPerson(call)) {
      return denied("Screenshots are kept for the person", "agent-desktop read", "screenshots_for_person");
    }
    const programs = (): string[] => namesOfProgram(this.callerOf(call));
    const use: Use = { capability, door, programs, app: app && this.namesOf(app), now: Date.now() };
    const { granted, rank } = decide(policy, use);
    if (granted) return undefined;
    const appName = rank >= 2 && app && ("appName" in app ? app.appName : app.name);
    const limits = `${appName ? ` --app ${JSON.stringify(appName)}` : ""}${rank % 2 ? ` --caller ${door}` : ""}`;
    return denied(
      `The ${capability} capability is not granted${appName ? ` for ${JSON.stringify(appName)}` : ""}${
        rank % 2 ? " to this caller" : ""
      }`,
      `The person can run, at a terminal: agent-desktop policy grant ${capability}${limits}`,
      "not_granted",
    );
  }

  private namesOf(app: App): string[] {
    if (!("appName" in app)) return [app.name, ...app.aliases ?? []].map((name) => name.toLowerCase());
    const known = this.appNames.obtain(`${app.pid} ${app.processInstance}`, () => this.executableOf(app.pid));
    return [app.appName.toLowerCase(), ...known];
  }

  private executableOf(pid: number): string[] {
    return this.engine.platform.system.processChain(pid).slice(0, 1).map(({ executable }) => baseName(executable));
  }
}

/** What the change may be. Where a compositor keeps windows' places to itself, any of them may be under a point. */
async function readingsOf(call: Call, change: Change): Promise<Change[]> {
  if (change.window || !change.point) return [change];
  const unplaced = (await windowsOf(call, undefined)).filter(({ bounds, minimized }) => !bounds && !minimized);
  return [change, ...unplaced.map((window) => ({ ...change, window }))];
}

/** A prompt in an agent's own door can answer an approval, and nothing more. */
export function isPerson({ origin: { byPerson, door }, command }: Call): boolean {
  if (!byPerson || door === "library") return false;
  return door === "cli" || door === "console" || command.name.startsWith("approvals ");
}

export function requirePerson(call: Call, what: string): void {
  if (isPerson(call)) return;
  throw new DesktopError("POLICY_DENIED", `Only the person can do this: ${what}`, {
    suggestion: "Ask the person to run it in a terminal of their own, or to use the console",
    details: { kind: "needs_person", retryable: false },
  });
}
