import {
  createMcpHandler,
  hostHeaderValidationResponse,
  originValidationResponse,
  type Server,
} from "@modelcontextprotocol/server";
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { MAX_REQUEST_BYTES } from "../../core/daemon/protocol.ts";
import { success } from "../../core/envelope.ts";
import { invalidArgs } from "../../platform/errors.ts";
import { serveOnLoopback } from "../loopback.ts";

const TOKEN_VARIABLE = "AGENT_DESKTOP_MCP_TOKEN";
const LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"];

function digest(text: string): Uint8Array {
  return createHash("sha256").update(text).digest();
}

function tokenRefusal(request: Request, token: string): Response | undefined {
  const given = /^Bearer +(.*)$/i.exec(request.headers.get("authorization") ?? "")?.[1] ?? "";
  if (timingSafeEqual(digest(given), digest(token))) return undefined;
  return new Response("The bearer token is missing or wrong\n", {
    status: 401,
    headers: { "www-authenticate": "Bearer" },
  });
}

/** Serves Streamable HTTP on loopback until the process is ended. It first prints an envelope with the address. */
export async function serveOverHttp(factory: () => Server, port: number): Promise<void> {
  const chosen = Deno.env.get(TOKEN_VARIABLE);
  if (chosen !== undefined && !/^[!-~]{16,}$/.test(chosen)) {
    throw invalidArgs(`${TOKEN_VARIABLE} must be 16 or more printable ASCII characters, without spaces`);
  }
  // The daemon and the apps that it launches would inherit it.
  Deno.env.delete(TOKEN_VARIABLE);
  const token = chosen ?? randomBytes(32).toString("base64url");
  const handler = createMcpHandler(factory, { maxRequestBodySize: MAX_REQUEST_BYTES });
  const respond = (request: Request): Response | Promise<Response> =>
    hostHeaderValidationResponse(request, LOOPBACK_NAMES) ?? originValidationResponse(request, LOOPBACK_NAMES) ??
      tokenRefusal(request, token) ?? handler.fetch(request);
  const { url, finished } = serveOnLoopback(port, respond);
  console.log(JSON.stringify(success("mcp", { url: `${url}mcp`, token: chosen ? undefined : token })));
  await finished;
}
