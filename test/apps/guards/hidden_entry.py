"""A GTK 4 entry that hides its text, with no label to say so."""
import sys

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk

GLib.set_prgname("hidden-entry")
Gtk.init()
Gtk.Window(title="Hidden", child=Gtk.Entry(visibility=False, text=sys.argv[1])).present()
GLib.MainLoop().run()
