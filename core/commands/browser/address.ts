import { invalidArgs } from "../../../platform/errors.ts";

/** An address as a person would type it. Schemes that run script or reach the browser's settings are refused. */
export function parseAddress(text: string): URL {
  const bare = /^[\w.-]+(:\d+)?([/?#]|$)/.test(text);
  const local = /^(localhost|127(\.\d+){3})([:/?#]|$)/.test(text);
  const whole = bare ? `${local ? "http" : "https"}://${text}` : text;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (!url || !(/^(https?|file):$/.test(url.protocol) || url.href === "about:blank")) {
    throw invalidArgs("The address must be an http, https or file URL");
  }
  if (url.username || url.password) {
    throw invalidArgs("The address must not hold a user name or password", {
      suggestion: "agent-desktop browser login URL",
    });
  }
  return url;
}
