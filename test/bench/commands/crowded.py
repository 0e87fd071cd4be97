"""The GTK 3 fixture, with 1,000 more widgets on screen."""
import os
import runpy
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib

GLib.set_prgname("crowded")
from gi.repository import Gtk

FIXTURES = os.path.join(os.path.dirname(__file__), "..", "..", "fixtures")
main, Gtk.main = Gtk.main, lambda: None
sys.path.insert(0, FIXTURES)
window = runpy.run_path(os.path.join(FIXTURES, "gtk3.py"))["window"]

grid = Gtk.Grid()
for index in range(1000):
    widget = Gtk.CheckButton(label=str(index)) if index % 4 == 0 else Gtk.Label(label=str(index))
    grid.attach(widget, index % 40, index // 40, 1, 1)
window.get_child().add(grid)
window.show_all()
main()
