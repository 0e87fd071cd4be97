import { CHROMIUM_FLAGS } from "../../support/browser.ts";
import { grant } from "../../support/grants.ts";
import type { Sandbox } from "../../support/sandbox.ts";

/** Grants `browser`, and has the product start a Chromium that can reach nothing but loopback. */
export function allowBrowser(sandbox: Sandbox): string {
  const program = sandbox.path("chromium");
  const flags = CHROMIUM_FLAGS.map((flag) => `'${flag}'`).join(" ");
  Deno.writeTextFileSync(program, `#!/bin/sh\nTMPDIR=${sandbox.dir} exec chromium ${flags} "$@"\n`, { mode: 0o700 });
  sandbox.cli = sandbox.cli.with({ env: { AGENT_DESKTOP_BROWSER: program } });
  grant(sandbox, "browser");
  return program;
}

export interface Site extends AsyncDisposable {
  url: string;
  /** What signed-in visitors have published. Each is public at /posts/N, counted from 1. */
  posts: string[];
  signIns: number;
}

/** A site with a password login whose cookie has no expiry date, and so is the hardest kind to keep. */
export function serveSite(password: string): Site {
  const session = `session=${crypto.randomUUID()}`;
  const page = (body: string): Response =>
    new Response(`<!doctype html><meta charset=utf-8><title>Journal</title>${body}`, {
      headers: { "content-type": "text/html" },
    });
  const home = (headers = {}): Response => new Response(null, { status: 303, headers: { location: "/", ...headers } });
  const stop = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    const form = new URLSearchParams(await request.text());
    const signedIn = request.headers.get("cookie")?.includes(session);
    if (pathname === "/login" && form.get("password") === password) {
      site.signIns++;
      return home({ "set-cookie": `${session}; HttpOnly` });
    }
    if (pathname === "/publish" && signedIn) {
      return home({ location: `/posts/${site.posts.push(form.get("text")!)}` });
    }
    if (pathname.startsWith("/posts/")) {
      const post = site.posts[Number(pathname.slice("/posts/".length)) - 1];
      return post === undefined ? new Response("No such post", { status: 404 }) : new Response(post);
    }
    if (!signedIn) {
      return page(`<form method=post action=/login><label>Password <input type=password name=password autofocus>
        </label><button>Enter</button></form>`);
    }
    return page(`<h1>Alice</h1><a href=/logout>Sign out</a><form method=post action=/publish>
      <textarea name=text aria-label=Entry></textarea><button>Save entry</button></form>`);
  });
  const site: Site = {
    url: `http://127.0.0.1:${server.addr.port}/`,
    posts: [],
    signIns: 0,
    async [Symbol.asyncDispose]() {
      stop.abort();
      await server.finished;
    },
  };
  return site;
}
