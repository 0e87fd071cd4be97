/** Finding the option that `select` names. */
import { DesktopError } from "../errors.ts";

const OPTIONS_SHOWN = 50;

function folded(text: string): string {
  return text.trim().replace(/\s+/g, " ").toLowerCase();
}

/** The option with exactly this text, else the one that differs only in case and spacing. */
export function findOption<Option extends { name: string }>(
  options: readonly Option[],
  wanted: string,
): Option | undefined {
  return options.find(({ name }) => name === wanted) ?? options.find(({ name }) => folded(name) === folded(wanted));
}

export function noSuchOption(options: readonly { name: string }[], wanted: string): DesktopError {
  return new DesktopError("ELEMENT_NOT_FOUND", `There is no option ${JSON.stringify(wanted)}`, {
    details: { kind: "option_absent", options: [...new Set(options.map(({ name }) => name))].slice(0, OPTIONS_SHOWN) },
    delivery: "not_delivered",
  });
}

export function pickOption<Option extends { name: string }>(options: readonly Option[], wanted: string): Option {
  const found = findOption(options, wanted);
  if (!found) throw noSuchOption(options, wanted);
  return found;
}
