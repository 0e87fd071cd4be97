/** The standard controls, which answer the same messages in every app. */
import * as win from "../bindings/constants.ts";
import { classOf, type Hwnd, styleOf } from "../hwnd.ts";

export type ControlKind =
  | "button"
  | "checkbox"
  | "radio"
  | "groupbox"
  | "edit"
  | "combobox"
  | "listbox"
  | "trackbar"
  | "progress"
  | "static";

/** WinForms' other controls keep their state to themselves, and are left to UI Automation. */
const CLASSES: readonly [RegExp, ControlKind][] = [
  [/^Button$/i, "button"],
  [/^(WindowsForms10\.)?(Edit|RichEdit\w*)(\.|$)/i, "edit"],
  [/^(WindowsForms10\.)?ComboBox(\.|$)/i, "combobox"],
  [/^ListBox$/i, "listbox"],
  [/^msctls_trackbar32$/i, "trackbar"],
  [/^msctls_progress32$/i, "progress"],
  [/^Static$/i, "static"],
];

const BUTTON_TYPES = new Map<number, ControlKind>([
  [win.BS_CHECKBOX, "checkbox"],
  [win.BS_AUTOCHECKBOX, "checkbox"],
  [win.BS_3STATE, "checkbox"],
  [win.BS_AUTO3STATE, "checkbox"],
  [win.BS_RADIOBUTTON, "radio"],
  [win.BS_AUTORADIOBUTTON, "radio"],
  [win.BS_GROUPBOX, "groupbox"],
]);

export function buttonType(hwnd: Hwnd): number {
  return styleOf(hwnd) & win.BS_TYPEMASK;
}

/** It takes a standard button's BN_CLICKED, though its style does not tell a push button from a check box. */
export function isFormsButton(hwnd: Hwnd): boolean {
  return /^WindowsForms10\.BUTTON\./i.test(classOf(hwnd));
}

export function controlKind(hwnd: Hwnd): ControlKind | undefined {
  const name = classOf(hwnd);
  const kind = CLASSES.find(([pattern]) => pattern.test(name))?.[1];
  return kind === "button" ? BUTTON_TYPES.get(buttonType(hwnd)) ?? kind : kind;
}
