/** What CreateProcess takes in place of a list of arguments and a map of variables. */

/** Quotes one argument so that the C runtime and CommandLineToArgvW read it back unchanged. */
export function quoteArgument(argument: string): string {
  if (/^[^\s"]+$/.test(argument)) return argument;
  // Backslashes are literal except before a quote, the closing one included.
  return `"${
    argument.replace(/(\\*)("|$)/g, (_, slashes: string, quote: string) => slashes + slashes + (quote && '\\"'))
  }"`;
}

/** Names ignore case, later layers win, and Windows wants the block sorted. */
export function environmentBlock(...layers: Readonly<Record<string, string>>[]): string {
  const variables = new Map(
    layers.flatMap(Object.entries<string>).map(([name, value]) => [name.toUpperCase(), `${name}=${value}\0`]),
  );
  return [...variables.keys()].sort().map((name) => variables.get(name)).join("") || "\0";
}
