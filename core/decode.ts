/**
 * Text from a file or stdin: UTF-8, or UTF-16 where a byte-order mark says so, as Windows PowerShell writes it. The mark
 * is dropped, and anything else throws. On the CLI's fast path, so it imports nothing.
 */
export function decode(bytes: Uint8Array): string {
  const mark = `${bytes[0]} ${bytes[1]}`;
  const encoding = mark === "255 254" ? "utf-16le" : mark === "254 255" ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}
