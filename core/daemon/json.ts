/** Deeper values would overflow the stack of whatever prints or walks them. */
export const MAX_NESTING = 32;
const MAX_VALUES = 20_000;

/** What is excessive about this JSON, if anything. It looks at the text, which parsed may take 100 times the memory. */
export function excessIn(json: string): string | undefined {
  let [depth, values] = [0, 1];
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') inString = !inString;
    else if (inString) at += char === "\\" ? 1 : 0;
    else if (char === "]" || char === "}") depth--;
    else if (char === "," && ++values > MAX_VALUES) return `holds more than ${MAX_VALUES} values`;
    else if ((char === "[" || char === "{") && ++depth > MAX_NESTING) return `is nested more than ${MAX_NESTING} deep`;
  }
  return undefined;
}
