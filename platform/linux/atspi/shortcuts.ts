import { comboFromLabel, comboText } from "../../shared/shortcuts.ts";

/** From GTK's `mnemonic;path;<Primary>s` or Qt's `Ctrl+S`, to what `press` takes. */
export function parseShortcut(binding: string): string | undefined {
  const fields = binding.split(";");
  const accelerator = fields.length >= 3 ? fields.slice(2).join(";") : binding;
  const combo = comboFromLabel(accelerator.replace(/<(\w+)>/g, "$1+"));
  return combo && comboText(combo);
}

/** Alt with a character of the item's name, which runs it only while its menu is open. */
export function isMnemonic(shortcut: string, name: string): boolean {
  const character = /^alt\+(.)$/u.exec(shortcut)?.[1];
  return character !== undefined && name.toLowerCase().includes(character);
}
