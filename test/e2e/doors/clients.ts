/** The official MCP clients, behind one small interface. */
import { Client as Client2, StreamableHTTPClientTransport } from "npm:@modelcontextprotocol/client@2.6.0";
import { StdioClientTransport as Stdio2 } from "npm:@modelcontextprotocol/client@2.6.0/stdio";
import { Client as Client1 } from "npm:@modelcontextprotocol/sdk@1.32.3/client/index.js";
import { StdioClientTransport as Stdio1 } from "npm:@modelcontextprotocol/sdk@1.32.3/client/stdio.js";
import { ElicitRequestSchema } from "npm:@modelcontextprotocol/sdk@1.32.3/types.js";

export const CLIENTS = ["1.x", "2.x, with initialize", "2.x, stateless"];

function createClient(kind, { info = { name: "test", version: "1" }, onPrompt }) {
  const capabilities = onPrompt ? { elicitation: { form: {} } } : {};
  const versionNegotiation = { mode: kind === "2.x, stateless" ? { pin: "2026-07-28" } : "legacy" };
  const client = kind === "1.x"
    ? new Client1(info, { capabilities })
    : new Client2(info, { capabilities, versionNegotiation });
  if (onPrompt) {
    client.setRequestHandler(
      kind === "1.x" ? ElicitRequestSchema : "elicitation/create",
      ({ params }) => onPrompt(params),
    );
  }
  return client;
}

async function session(kind, transport, options) {
  const client = createClient(kind, options);
  await client.connect(transport, { timeout: 120_000 });
  return {
    client,
    pid: transport.pid,
    /** The result, with its text blocks joined as `text`. */
    async call(name, args, more) {
      const [params, options] = [{ name: `desktop_${name}`, arguments: args }, { timeout: 120_000, ...more }];
      const result =
        await (kind === "1.x" ? client.callTool(params, undefined, options) : client.callTool(params, options));
      return { ...result, text: result.content.flatMap((block) => block.text ?? []).join("\n") };
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

export function connectStdio(kind, cli, flags = [], options = {}) {
  const [command, ...args] = cli.argv("mcp", ...flags);
  const { env, cwd } = cli.options;
  return session(kind, new (kind === "1.x" ? Stdio1 : Stdio2)({ command, args, env, cwd }), options);
}

export function connectHttp(kind, { url, token }, options = {}) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return session(kind, new StreamableHTTPClientTransport(new URL(url), { requestInit }), options);
}
