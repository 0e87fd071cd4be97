import OpenAI from "openai";
import type { Origin } from "../../core/daemon/protocol.ts";
import { quote } from "../../core/render.ts";
import { directClient } from "../../platform/direct_client.ts";
import { DesktopError, invalidArgs } from "../../platform/errors.ts";
import type { RunArgs } from "./commands.ts";
import { say } from "./terminal.ts";

export type Message = OpenAI.ChatCompletionMessageParam;
export type Tool = OpenAI.ChatCompletionFunctionTool;

export interface ModelSettings {
  url: URL;
  name: string;
  key?: string;
  timeoutMs: number;
}

export interface ToolCall {
  id: string;
  name: string;
  /** Undefined when the model did not write a JSON object. */
  args: Record<string, unknown> | undefined;
}

export interface Turn {
  text: string;
  calls: ToolCall[];
}

const RETRIES = 3;

/** There is no default endpoint: screen text goes only where the person said. */
export function modelSettings(args: RunArgs, env: Origin["env"]): ModelSettings {
  const endpoint = args.endpoint ?? (env.AGENT_DESKTOP_MODEL_URL || env.OPENAI_BASE_URL);
  const name = args.model ?? env.AGENT_DESKTOP_MODEL;
  if (!endpoint || !name) {
    throw invalidArgs("run needs an endpoint and a model", {
      suggestion: "Add --endpoint http://localhost:11434/v1 --model NAME, as for Ollama",
    });
  }
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw invalidArgs("The endpoint must be an http or https URL without credentials", {
      suggestion: "Put a key in AGENT_DESKTOP_MODEL_KEY",
    });
  }
  // A key that was set for other programs goes only to the service that it is for.
  const keyOwner = URL.parse(env.OPENAI_BASE_URL || "https://api.openai.com")?.origin;
  const key = env.AGENT_DESKTOP_MODEL_KEY || (url.origin === keyOwner ? env.OPENAI_API_KEY : undefined);
  return { url, name, key, timeoutMs: args.model_timeout_ms };
}

export class Model {
  readonly #client: OpenAI;
  #calls = 0;

  constructor(private readonly settings: ModelSettings) {
    const { url, key, timeoutMs } = settings;
    // The client's own headers describe this machine, and carry settings that were made for other programs.
    const headers = { "content-type": "application/json", ...key && { authorization: `Bearer ${key}` } };
    const route = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname) ? { client: directClient() } : {};
    this.#client = new OpenAI({
      baseURL: url.href,
      apiKey: "unused",
      logLevel: "off",
      maxRetries: RETRIES,
      timeout: timeoutMs,
      async fetch(input, init) {
        // A redirect would take screen text to a host that was not named.
        const response = await fetch(input, { ...init, ...route, headers, redirect: "manual" });
        if (!response.ok) say(`${url.host} answered with status ${response.status}`);
        // Read here, so that the client's time limit also covers a body that stalls.
        const body = await response.arrayBuffer();
        return new Response(body.byteLength > 0 ? body : null, response);
      },
    });
  }

  async ask(messages: Message[], tools: Tool[], signal: AbortSignal): Promise<Turn> {
    const { url, name, key } = this.settings;
    try {
      const { choices } = await this.#client.chat.completions.create({ model: name, messages, tools }, { signal });
      const { content, tool_calls: calls } = choices[0]!.message;
      return {
        text: typeof content === "string" ? content : "",
        calls: (calls ?? []).map((call) => this.#callOf(call)),
      };
    } catch (thrown) {
      if (thrown instanceof OpenAI.APIConnectionTimeoutError) {
        throw new DesktopError("TIMEOUT", `${url.host} did not answer in ${RETRIES + 1} tries`, {
          suggestion: "For a slow model, raise --model-timeout-ms",
          details: { kind: "model_silent" },
        });
      }
      const said = thrown instanceof OpenAI.APIError ? thrown.message : "its answer is not a chat completion";
      const why = quote((key ? said.replaceAll(key, "…") : said).slice(0, 300));
      throw new DesktopError("ACTION_FAILED", `The model at ${url.host} failed: ${why}`, {
        suggestion: "Check --endpoint, which usually ends in /v1, --model, and AGENT_DESKTOP_MODEL_KEY",
        details: { kind: "model_failed", status: thrown instanceof OpenAI.APIError ? thrown.status : undefined },
      });
    }
  }

  #callOf(call: OpenAI.ChatCompletionMessageToolCall): ToolCall {
    const { name, arguments: text } = "function" in call ? call.function : { name: "", arguments: "" };
    return { id: call.id || `call_${++this.#calls}`, name: String(name), args: objectIn(text) };
  }
}

function objectIn(text: string): ToolCall["args"] {
  try {
    const value = JSON.parse(text || "{}");
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
