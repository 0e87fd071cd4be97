/** Deeper values would overflow the stack of whatever prints or walks them. */
export const MAX_NESTING = 32;

/** Looks at the text, since parsing a long run of brackets takes a hundred times its size in memory. */
export function nestsTooDeeply(json: string): boolean {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') inString = !inString;
    else if (inString) at += char === "\\" ? 1 : 0;
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > MAX_NESTING) return true;
  }
  return false;
}
