/** A scripted stand-in for an OpenAI-compatible endpoint. No model is involved. */
import assert from "node:assert/strict";
import type { Json } from "../../support/mod.ts";

/** Makes one answer. `seen` is the text of the conversation so far. */
export type Move = (seen: string) => Json | Response | Promise<Response>;

export interface Endpoint extends AsyncDisposable {
  url: string;
  host: string;
  requests: { headers: Headers; body: Json }[];
  /** Starts a new script. */
  play(...moves: Move[]): void;
}

export function rawCall(name: string, text: string): Move {
  return () => ({ tool_calls: [{ id: crypto.randomUUID(), type: "function", function: { name, arguments: text } }] });
}

export const call = (name: string, args: object = {}): Move => rawCall(`desktop_${name}`, JSON.stringify(args));
export const finish: Move = rawCall("finish", '{"summary": "All done, it worked"}');
export const status = (code: number, headers = {}): Move => () => new Response("{}", { status: code, headers });
export const silence: Move = () => new Promise(() => {});

/** Acts on an element by its number, which it reads from the conversation as a model would. */
export function on(line: string, name: string, args: object = {}): Move {
  return (seen) => {
    const number = [...seen.matchAll(new RegExp(String.raw`\[(\d+)\] ${line}`, "g"))].at(-1)?.[1];
    assert.ok(number, `No ${line} in ${seen}`);
    return call(name, { ref_id: number, ...args })(seen);
  };
}

export function serveEndpoint(): Endpoint {
  let script: Move[] = [];
  const closed = Promise.withResolvers<Response>();
  const stop = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} }, async (request) => {
    const body = await request.json();
    endpoint.requests.push({ headers: request.headers, body });
    const seen = body.messages.slice(1).map(({ content }: Json) => content).join("\n");
    const answer = await Promise.race([(script.shift() ?? status(400))(seen), closed.promise]);
    return answer instanceof Response ? answer : Response.json({ choices: [{ message: answer }] });
  });
  const host = `127.0.0.1:${server.addr.port}`;
  const endpoint: Endpoint = {
    url: `http://${host}/v1`,
    host,
    requests: [],
    play(...moves) {
      script = moves;
      endpoint.requests = [];
    },
    async [Symbol.asyncDispose]() {
      closed.resolve(new Response());
      stop.abort();
      await server.finished;
    },
  };
  return endpoint;
}
