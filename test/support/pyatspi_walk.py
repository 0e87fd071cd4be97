"""Prints the controls and labels of the app with the given pid as JSON, by pyatspi alone: a second opinion on a tree."""
import json
import sys

import pyatspi

KINDS = {
    pyatspi.ROLE_PUSH_BUTTON: "button",
    pyatspi.ROLE_TOGGLE_BUTTON: "button",
    pyatspi.ROLE_CHECK_BOX: "checkbox",
    pyatspi.ROLE_RADIO_BUTTON: "radiobutton",
    pyatspi.ROLE_MENU_ITEM: "menuitem",
    pyatspi.ROLE_CHECK_MENU_ITEM: "menuitem",
    pyatspi.ROLE_RADIO_MENU_ITEM: "menuitem",
    pyatspi.ROLE_PAGE_TAB: "tab",
    pyatspi.ROLE_SLIDER: "slider",
    pyatspi.ROLE_SPIN_BUTTON: "incrementor",
    pyatspi.ROLE_COMBO_BOX: "combobox",
    pyatspi.ROLE_TEXT: "textfield",
    pyatspi.ROLE_ENTRY: "textfield",
    pyatspi.ROLE_PASSWORD_TEXT: "textfield",
    pyatspi.ROLE_LABEL: "statictext",
}


def walk(node, within):
    kind = KINDS.get(node.getRole())
    states = node.getState()
    pressed_toggle = node.getRole() == pyatspi.ROLE_TOGGLE_BUTTON and states.contains(pyatspi.STATE_PRESSED)
    if kind:
        yield {
            "role": kind,
            "name": node.name.strip(),
            "within": within,
            "checked": states.contains(pyatspi.STATE_CHECKED) or pressed_toggle,
            "showing": states.contains(pyatspi.STATE_SHOWING),
        }
    for child in node:
        if child is not None:
            yield from walk(child, within + [kind] if kind else within)


apps = [app for app in pyatspi.Registry.getDesktop(0) if app.get_process_id() == int(sys.argv[1])]
print(json.dumps([found for app in apps for found in walk(app, [])]))
