"""A tray icon that prints what is done to its menu."""

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("AyatanaAppIndicator3", "0.1")
from gi.repository import AyatanaAppIndicator3 as AppIndicator, Gtk


def add(menu, item, report=None):
    if report:
        item.connect("activate", lambda _: print(report(item), flush=True))
    menu.append(item)
    return item


menu, more = Gtk.Menu(), Gtk.Menu()
add(menu, Gtk.MenuItem.new_with_mnemonic("_Sync now"), lambda _: "sync")
add(menu, Gtk.CheckMenuItem(label="Muted"), lambda item: f"muted {item.get_active()}")
add(menu, Gtk.MenuItem(label="Sign out", sensitive=False), lambda _: "sign out")
add(menu, Gtk.MenuItem(label="More")).set_submenu(more)
add(more, Gtk.MenuItem(label="About"), lambda _: "about")
menu.show_all()

icon = AppIndicator.Indicator.new("cloud", "folder", AppIndicator.IndicatorCategory.APPLICATION_STATUS)
icon.set_title("Cloud")
icon.set_menu(menu)
icon.set_status(AppIndicator.IndicatorStatus.ACTIVE)
Gtk.main()
