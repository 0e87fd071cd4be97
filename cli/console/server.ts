/** The console's server. It holds no rules of its own: it passes the person's requests to the daemon. */
import { randomBytes } from "node:crypto";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { timingSafeEqual } from "hono/utils/buffer";
import { callDaemon } from "../../core/daemon/client.ts";
import type { Envelope } from "../../core/envelope.ts";
import { CONSOLE_TITLE } from "../../core/guards/guards.ts";
import type { SnapshotNode } from "../../core/tree/outline.ts";
import type { DoorContext } from "../door_command.ts";
import { serveOnLoopback } from "../loopback.ts";
import { inspectorRows } from "./inspector.ts";
import page from "./page.html" with { type: "text" };
import script from "./script.js" with { type: "text" };
import style from "./style.css" with { type: "text" };

const MAX_BODY_BYTES = 16 * 1024;

/** All that the page may ask for. Nothing here sends input to an app. */
const OFFERED = new Set([
  "approvals list",
  "approvals approve",
  "approvals skip",
  "ledger show",
  "list-windows",
  "pause",
  "resume",
  "policy show",
  "policy set",
]);

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'",
  "Cache-Control": "no-store",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

function createApp({ link, origin, globals }: DoorContext, token: string): Hono {
  const run = async <Data>(command: string, args: Record<string, unknown>): Promise<Envelope<Data>> => {
    // An agent id of its own, so that looking at a window here never redirects an agent's next unscoped action.
    const request = { command, args, globals: { desktop: globals.desktop, agent_id: "console" } };
    return (await callDaemon(link, { origin: { ...origin, door: "console", byPerson: true }, request }))
      .envelope as Envelope<Data>;
  };
  const app = new Hono();
  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const host = c.req.header("host") ?? "";
    const from = c.req.header("origin");
    if (!/^(127\.0\.0\.1|localhost):\d+$/.test(host) || (from !== undefined && from !== `http://${host}`)) {
      return c.text("The console answers only its own page, on loopback.", 403);
    }
    await next();
  });
  app.get("/script.js", (c) => c.body(script, 200, { "Content-Type": "text/javascript; charset=utf-8" }));
  app.get("/style.css", (c) => c.body(style, 200, { "Content-Type": "text/css; charset=utf-8" }));
  app.use(async (c, next) => {
    const given = c.req.method === "GET"
      ? c.req.query("token")
      : c.req.header("authorization")?.replace(/^Bearer /, "");
    if (!await timingSafeEqual(token, given ?? "")) return c.text("Open the address that the console printed.", 401);
    await next();
  });
  app.use(bodyLimit({ maxSize: MAX_BODY_BYTES }));
  app.get("/", (c) => c.html(page.replace("<title></title>", `<title>${CONSOLE_TITLE}</title>`)));
  app.post("/run", async (c) => {
    const { command, args = {} } = await c.req.json<{ command: string; args?: Record<string, unknown> }>();
    return OFFERED.has(command) ? c.json(await run(command, args)) : c.text("The console does not offer that.", 400);
  });
  app.post("/inspect", async (c) => {
    const { window_id } = await c.req.json<{ window_id: string }>();
    const [snapshot, picture] = await Promise.all([
      run<{ tree: SnapshotNode }>("snapshot", { window_id, include_bounds: true, max_depth: 50, timeout_ms: 10_000 }),
      run("screenshot", { window_id, max_size: 1600 }),
    ]);
    if (!snapshot.ok) return c.json(snapshot);
    return c.json({
      ok: true,
      data: { rows: inspectorRows(snapshot.data.tree), picture: picture.ok ? picture.data : undefined },
    });
  });
  app.onError((_, c) => c.text("The request cannot be read.", 400));
  return app;
}

export function serveConsole(
  context: DoorContext,
  port: number,
): { url: string; port: number; finished: Promise<void> } {
  const token = randomBytes(24).toString("base64url");
  const server = serveOnLoopback(port, createApp(context, token).fetch);
  return { ...server, url: `${server.url}?token=${token}` };
}
