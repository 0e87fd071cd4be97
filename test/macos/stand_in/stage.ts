import assert from "node:assert/strict";
import type { Cli } from "../../support/cli.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { StateFile } from "../../support/state.ts";
import { until } from "../../support/wait.ts";
import type { App } from "./model/app.ts";
import { Mac } from "./model/mac.ts";

/** A stand-in Mac with the person working in Terminal. Disposing of it audits the daemon's retains and releases. */
export class StandIn implements AsyncDisposable {
  readonly sandbox = new Sandbox();
  readonly mac = this.sandbox.own(new Mac(this.sandbox.path("mac.sock")));
  readonly #log = this.sandbox.path("ledger.log");
  readonly cli: Cli = this.sandbox.cli.with({
    env: { AGENT_DESKTOP_BACKEND: "macos", STAND_IN_SOCKET: this.sandbox.path("mac.sock"), STAND_IN_LOG: this.#log },
  });

  static async start(): Promise<StandIn> {
    const standIn = new StandIn();
    Deno.writeTextFileSync(standIn.#log, "");
    for (const name of ["Dock", "ControlCenter", "NotificationCenter", "Terminal"]) await standIn.mac.launch(name);
    return standIn;
  }

  async launch(name: string): Promise<StateFile & { app: App }> {
    const path = this.sandbox.path(`${name}.json`);
    return Object.assign(new StateFile(path), { app: await this.mac.launch(name, [path]) });
  }

  /** Asserts that the check leaves the pointer, the keyboard and the active app alone. */
  async undisturbed(check: () => Promise<unknown>): Promise<void> {
    const { mac } = this;
    const seen = () => [mac.events.posted.length, mac.frontmost?.name, mac.stack[0]?.get("AXTitle")];
    const before = seen();
    await check();
    assert.deepEqual(seen(), before);
  }

  /** Ends the daemon, and gives what the ledger found wrong. */
  async audit(): Promise<string[]> {
    const { pid } = await this.cli.ok("daemon", "status");
    const log = () => Deno.readTextFileSync(this.#log);
    await this.cli.ok("daemon", "stop");
    if (pid) await until("the daemon's audit", () => new RegExp(`^audited: ${pid} [1-9]`, "m").test(log()));
    return log().split("\n").filter((line) => line.startsWith("fault:"));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _sandbox = this.sandbox;
    assert.deepEqual([...await this.audit(), ...this.mac.faults], []);
  }
}
