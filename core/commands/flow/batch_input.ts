/** A batch's text, from wherever it came, to its list of entries. */
import { type DesktopError, invalidArgs } from "../../../platform/errors.ts";
import { excessIn } from "../../daemon/json.ts";
import { decodeText } from "../../files.ts";
import { type ArgTypes, requote } from "./batch_requote.ts";

export const LIMITS = { max_entries: 64, max_input_bytes: 1024 * 1024, max_output_bytes: 4 * 1024 * 1024 };

function tooLarge(): DesktopError {
  return invalidArgs(`A batch holds at most ${LIMITS.max_input_bytes} bytes`);
}

export async function readBatchFile(path: string): Promise<string> {
  const stat = await Deno.stat(path).catch(() => undefined);
  if (!stat?.isFile) throw invalidArgs(`${path} is not a file`, { suggestion: "For a pipe, use --stdin" });
  if (stat.size > LIMITS.max_input_bytes) throw tooLarge();
  const bytes = await Deno.readFile(path).catch((error: Error) => {
    throw invalidArgs(`${path} cannot be read`, { platformDetail: error.message });
  });
  return decodeText(bytes, path);
}

function parse(json: string): unknown {
  const excess = excessIn(json);
  if (excess) throw invalidArgs(`The batch ${excess}`);
  try {
    return JSON.parse(json);
  } catch (error) {
    // The parser's own message quotes the input, which may hold a secret.
    const cause = /at position \d+( \(line \d+ column \d+\))?$|^Unexpected (token '.'|end of JSON input)/su
      .exec((error as Error).message)?.[0];
    throw invalidArgs(`The batch is not JSON${cause ? `: ${cause}` : ""}`, {
      suggestion: 'Write [{"command":"click","args":{"ref_id":"button:Save"}}], and pass it with --file or --stdin',
    });
  }
}

/** `typesOf` is given for text that came as a command-line argument, whose quotes a shell may have changed. */
export function parseBatch(text: string, typesOf?: ArgTypes): unknown[] {
  if (new TextEncoder().encode(text).length > LIMITS.max_input_bytes) throw tooLarge();
  const json = text.replace(/^\ufeff/, "");
  const entries = parse(typesOf ? requote(json, typesOf) : json);
  if (!Array.isArray(entries)) {
    throw invalidArgs("A batch is a JSON array of {command, args}", { suggestion: "Put [ ] round a single entry too" });
  }
  if (entries.length > LIMITS.max_entries) throw invalidArgs(`A batch holds at most ${LIMITS.max_entries} entries`);
  return entries;
}
