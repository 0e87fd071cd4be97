/** "&Save && close" is shown as "Save & close". */
export function withoutMnemonic(label: string): string {
  return label.replace(/&(.)/g, "$1");
}
