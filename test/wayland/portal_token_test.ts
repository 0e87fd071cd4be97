/** Against a stand-in: Debian 12's portal is too old to give restore tokens for input. It follows the portal's documentation. */
import assert from "node:assert/strict";
import { Deadline } from "../../platform/deadline.ts";
import { Connection, type ExportedMethod, type Properties, Variant } from "../../platform/linux/dbus/mod.ts";
import { eventually } from "../support/mod.ts";
import { startSession } from "./compositors.ts";

type Answer = [response: number, results: object];

const ROOT = "/org/freedesktop/portal/desktop";

/** The person says yes to the first dialog, once told to, and no to later ones. */
async function standInPortal(bus: Connection) {
  const seen = { dialogs: 0, moves: [] as unknown[][], token: "", consent: Promise.withResolvers<void>() };
  let restored = false;
  const answering = (answer: (options: Properties) => Answer | Promise<Answer>): ExportedMethod => ({
    returns: "o",
    handle({ sender, args }) {
      const options = args.at(-1) as Properties;
      const path = `${ROOT}/request/${sender.slice(1).replace(".", "_")}/${options.get("handle_token")!.value}`;
      const signal = { destination: sender, path, interface: "org.freedesktop.portal.Request", member: "Response" };
      Promise.resolve(answer(options)).then((args) => bus.emit({ ...signal, signature: "ua{sv}", args }));
      return [path];
    },
  });
  bus.exportObject(ROOT, {
    "org.freedesktop.DBus.Properties.Get": { returns: "v", handle: () => [new Variant("u", 2)] },
    "org.freedesktop.portal.RemoteDesktop.CreateSession": answering(
      () => [0, { session_handle: new Variant("s", "/s") }],
    ),
    "org.freedesktop.portal.RemoteDesktop.SelectDevices": answering((options) => {
      restored = options.get("restore_token")?.value === seen.token;
      return [0, {}];
    }),
    "org.freedesktop.portal.ScreenCast.SelectSources": answering(() => [0, {}]),
    "org.freedesktop.portal.RemoteDesktop.Start": answering(async () => {
      await seen.consent.promise;
      if (!restored && ++seen.dialogs > 1) return [1, {}];
      seen.token = crypto.randomUUID();
      const place = { position: new Variant("(ii)", [100, 0]), size: new Variant("(ii)", [600, 800]) };
      return [0, { restore_token: new Variant("s", seen.token), streams: new Variant("a(ua{sv})", [[7, place]]) }];
    }),
    "org.freedesktop.portal.RemoteDesktop.NotifyPointerMotionAbsolute": {
      handle: ({ args }) => void seen.moves.push(args.slice(2)),
    },
  });
  await bus.requestName("org.freedesktop.portal.Desktop", Deadline.after(60_000));
  return seen;
}

Deno.test("portal stand-in: consent is asked once, and its token is kept private", async () => {
  await using session = await startSession("sway", { env: { AGENT_DESKTOP_WAYLAND: "portal" } });
  using bus = await Connection.toBus(session.env.DBUS_SESSION_BUS_ADDRESS!, Deadline.after(60_000));
  const portal = await standInPortal(bus);
  const cli = session.headed;

  await cli.fails("PERM_DENIED", "mouse-move", "--xy", "110,20");
  assert.deepEqual(portal.moves, []);
  portal.consent.resolve();
  await eventually(() => cli.ok("mouse-move", "--xy", "110,20"));
  await cli.ok("daemon", "stop");
  await eventually(() => cli.ok("mouse-move", "--xy", "130,40"));
  const unshared = await cli.fails("ACTION_NOT_SUPPORTED", "mouse-move", "--xy", "900,40");
  assert.equal(unshared.details.kind, "display_not_shared");
  assert.deepEqual([portal.dialogs, portal.moves], [1, [[7, 10, 20], [7, 30, 40]]]);

  const holders = (await session.output("grep", "-rlD", "skip", portal.token, session.dir)).split("\n");
  assert.deepEqual(holders.map((path) => Deno.statSync(path).mode! & 0o777), [0o600]);

  portal.token = "revoked";
  await cli.ok("daemon", "stop");
  await eventually(async () => {
    assert.equal((await cli.fails("PERM_DENIED", "mouse-move", "--xy", "110,20")).details.kind, "consent_refused");
  });
  assert.equal(portal.moves.length, 2);
});
