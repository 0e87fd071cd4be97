import type { Request } from "../../core/daemon/protocol.ts";
import type { Envelope } from "../../core/envelope.ts";

/** Models shrink anything larger themselves, and then misjudge where things are. */
const MAX_SIDE = 1568;
/** Model APIs reject a larger image, and with it the whole conversation. */
const MAX_BASE64_CHARS = 5_000_000;

const DEFAULT_SIDE: Record<string, number> = { screenshot: MAX_SIDE, look: 0 };

export type Block = { type: "text"; text: string } | { type: "image"; data: string; mimeType: "image/png" };

/** The same request, or batch entry, with any inline picture limited in size. What is malformed is left to the daemon. */
export function withBoundedPictures<T extends Pick<Request, "command" | "args">>(request: T): T {
  const { command, args } = request ?? {};
  if (command === "batch" && Array.isArray(args?.commands_json)) {
    return { ...request, args: { ...args, commands_json: args.commands_json.map(withBoundedPictures) } };
  }
  const side = Number(args?.max_size ?? DEFAULT_SIDE[command]);
  const tooLarge = Object.hasOwn(DEFAULT_SIDE, command) && args?.output_path == null && side >= MAX_SIDE;
  return tooLarge ? { ...request, args: { ...args, max_size: MAX_SIDE } } : request;
}

/** Moves inline pictures out of these envelopes, into blocks of their own. */
export function takePictures(envelopes: readonly Envelope[]): Block[] {
  return envelopes.flatMap((envelope): Block[] => {
    const picture: { format?: unknown; data?: unknown } = envelope.ok ? envelope.data as object : {};
    const { format, data } = picture;
    if (format !== "png" || typeof data !== "string") return [];
    delete picture.data;
    if (data.length <= MAX_BASE64_CHARS) return [{ type: "image", data, mimeType: "image/png" }];
    return [{ type: "text", text: "The picture is over 5 MB, and is left out. Give a smaller max_size." }];
  });
}
