import assert from "node:assert/strict";
import { AgentDesktop } from "../../../mod.ts";
import { eventually, EXECUTABLE, Sandbox, startDesktop, startFixture, until } from "../../support/mod.ts";
import { clientOf, failure, kill, PATIENT } from "./rig.ts";

const FOR_EVER = 600_000;
const UNAVAILABLE = "PLATFORM_NOT_SUPPORTED";

async function ask(sandbox, bus, ...question) {
  return (await sandbox.output("dbus-send", bus, "--print-reply=literal", ...question)).split(" ").at(-1);
}

/** The process behind a name on one of the sandbox's buses, or the bus's own. */
async function pidOf(sandbox, bus, name = "org.freedesktop.DBus") {
  const method = "org.freedesktop.DBus.GetConnectionUnixProcessID";
  return Number(await ask(sandbox, bus, "--dest=org.freedesktop.DBus", "/", method, `string:${name}`));
}

/** A session like a person's, whose services the test starts itself and so can take away. */
async function handMadeSession(sandbox) {
  const display = `:${31_000 + Deno.pid % 20_000}`;
  const bus = sandbox.path("run", "bus");
  sandbox.env = { ...sandbox.env, DISPLAY: display, DBUS_SESSION_BUS_ADDRESS: `unix:path=${bus}` };
  const cli = sandbox.cli = sandbox.cli.with({ env: sandbox.env });
  const start = async (...command) => {
    const program = sandbox.spawn(command);
    // Only this signal lets it take its socket and lock file away.
    const stop = () => (program.kill("SIGTERM"), program.exited);
    sandbox.defer(stop);
    await until(`${command[0]} to listen`, () => program.stdout.includes("\n"));
    return stop;
  };
  const startX = () => start("Xvfb", display, "-displayfd", "1", "-nolisten", "tcp", "-noreset");
  const startBus = () => start("dbus-daemon", "--session", "--nofork", "--print-address", `--address=unix:path=${bus}`);
  const session = { startX, startBus, stopX: await startX(), stopBus: await startBus() };
  sandbox.defer(() => cli.raw("daemon", "stop"));
  return session;
}

Deno.test("the buses and the X server go away and return, under one daemon", async (t) => {
  await using sandbox = new Sandbox();
  const session = await handMadeSession(sandbox);
  using client = new AgentDesktop({ executable: EXECUTABLE, env: sandbox.env });
  const { pid } = await client.daemonStatus();
  let app = await startFixture(sandbox, "gtk3");

  /** Takes something away in the middle of a wait, and uses a new app once it is back. */
  async function survives(takeAway, bringBack) {
    const ref_id = await app.ref("button", "Press");
    const wait = client.wait({ element: ref_id, predicate: "value", value: "never", timeout: FOR_EVER });
    const waiting = failure(wait, [UNAVAILABLE, "STALE_REF"]);
    await client.read({ app: app.app, ...PATIENT });
    const { presses } = app.state;
    await takeAway();
    await waiting;
    await failure(client.click({ ref_id }), [UNAVAILABLE, "STALE_REF"]);
    app.has({ presses });
    await app[Symbol.asyncDispose]();
    await bringBack();
    app = await startFixture(sandbox, "gtk3");
    // The new app may well have the old one's bus name, object paths and window id.
    await failure(client.click({ ref_id }), "STALE_REF");
    await client.click({ ref_id: "button:Press", app: app.app, expect: ["text=Pressed 1"], ...PATIENT });
    await client.press({ combo: "f5", app: app.app, ...PATIENT }, { headed: true });
    await app.becomes({ presses: 1, keys: ["f5"] });
    assert.equal((await client.daemonStatus()).pid, pid);
  }

  const accessibilityBus = async () =>
    `--bus=${await ask(sandbox, "--session", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")}`;

  await t.step("the registry", async () => {
    await kill(await pidOf(sandbox, await accessibilityBus(), "org.a11y.atspi.Registry"));
    await eventually(async () => assert.match((await client.read({ app: app.app })).text, /button "Press"/));
  });

  await t.step(
    "the accessibility bus",
    () => survives(async () => kill(await pidOf(sandbox, await accessibilityBus())), () => {}),
  );

  await t.step("the session bus", () =>
    survives(() => session.stopBus(), async () => {
      await failure(client.listNotifications(), UNAVAILABLE);
      await session.startBus();
    }));

  await t.step("the X server", () =>
    survives(() => session.stopX(), async () => {
      await failure(client.screenshot(), UNAVAILABLE);
      await session.startX();
    }));
});

Deno.test("a private desktop that dies is said to be gone, and can be started again", async () => {
  await using desktop = await startDesktop();
  using client = clientOf(desktop);
  const ref_id = await (await desktop.fixture("gtk3")).ref("button", "Press");
  const waiting = client.request({ command: "wait", args: { window: "Never", timeout: FOR_EVER } });
  const { pid } = await client.daemonStatus();
  await kill(await pidOf(desktop, "--session"));
  assert.equal((await waiting).error.disposition.retry, "safe");
  await eventually(async () =>
    assert.equal((await failure(client.listWindows(), "INVALID_ARGS")).details.kind, "desktop_not_running")
  );
  await desktop.start({});
  const app = await desktop.fixture("gtk3");
  await failure(client.click({ ref_id }), ["STALE_REF", "SNAPSHOT_NOT_FOUND"]);
  await client.click({ ref_id: "button:Press", app: app.app, ...PATIENT });
  await app.becomes({ presses: 1 });
  assert.notEqual((await client.daemonStatus()).pid, pid);
});
