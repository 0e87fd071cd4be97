/** A trace as one page that needs nothing else. It has no script, and all text in it is escaped. */
import { html, raw } from "hono/html";
import type { Session } from "./sessions.ts";
import type { TraceEvent } from "./trace_reader.ts";

const GENERATOR = "agent-desktop trace export";

export const TRACE_PAGE = {
  name: "an exported trace",
  startsLike: (head: Uint8Array): boolean => new TextDecoder().decode(head).includes(`content="${GENERATOR}"`),
};

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; --line: #8884; }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.4rem; margin-bottom: 0; }
p, time, .took { color: GrayText; }
details { border-top: 1px solid var(--line); }
summary { display: grid; grid-template-columns: 7rem 1fr 14rem 5rem; gap: 1rem; padding: .4rem 0; cursor: pointer; }
.took { text-align: right; }
.ok { color: light-dark(#17702f, #6fd68b); }
.failed { color: light-dark(#b3261e, #ff8a80); font-weight: 600; }
pre { margin: 0 0 .6rem 8rem; font-size: .8rem; white-space: pre-wrap; overflow-wrap: anywhere; }
img { display: block; max-width: calc(100% - 8rem); margin: 0 0 .8rem 8rem; border: 1px solid var(--line); }`;

/** One group for each call, since agents' calls interleave. */
function byCall(events: readonly TraceEvent[]): TraceEvent[][] {
  const groups = new Map<string, TraceEvent[]>();
  for (const event of events.filter(({ event }) => event !== "trace.meta")) {
    const key = `${event.segment} ${event.call ?? event.seq}`;
    groups.set(key, [...groups.get(key) ?? [], event]);
  }
  return [...groups.values()];
}

/** `pictures` holds base64 PNGs by the event that they belong to. */
export function tracePage(
  session: Session,
  events: readonly TraceEvent[],
  pictures: ReadonlyMap<TraceEvent, string>,
): string {
  const calls = byCall(events).map((group) => {
    const first = group[0]!;
    const end = group.find(({ event }) => event === "command.end");
    const shots = group.flatMap((event) => pictures.get(event) ?? []);
    const lines = group.map(({ event, ts_ms: _t, seq: _s, session_id: _i, segment: _g, call: _c, ...rest }) =>
      `${event} ${JSON.stringify(rest)}`
    );
    return html`<details ${shots.length > 0 ? "open" : ""}><summary><time>${
      new Date(first.ts_ms).toISOString().slice(11, 23)
    }</time>
      <b>${end?.command ?? first.command ?? first.event} ${first.agent_id ? `(${first.agent_id})` : ""}</b>
      <span class="${end?.ok ? "ok" : "failed"}">${end ? end.ok ? "ok" : end.code : "no end recorded"}</span>
      <span class="took">${end ? `${end.duration_ms} ms` : ""}</span></summary><pre>${lines.join("\n")}</pre>
      ${
      shots.map((png) => html`<img alt="The window after the action" src="data:image/png;base64,${png}">`)
    }</details>`;
  });
  const title = `Trace of ${session.name ?? session.session_id}`;
  return String(html`
    <!doctype html>
    <html lang="en"><meta charset="utf-8"><meta name="generator" content="${GENERATOR}">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
        <meta name="viewport" content="width=device-width"><title>${title}</title><style>${raw(
          STYLE,
        )}</style><h1>${title}</h1>
        <p>${session.session_id} · started ${new Date(session.created_at).toISOString()} · ${calls
          .length} calls · times are UTC</p>
        ${calls}</html>
  `);
}
