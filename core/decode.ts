/** Text from a file or stdin, without its byte-order mark. It is on the CLI's fast path, so it imports nothing. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
}
