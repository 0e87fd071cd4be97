"""Sets the scale of Mutter's only monitor."""

import sys

from gi.repository import Gio

TEMPORARY = 1
NAME = "org.gnome.Mutter.DisplayConfig"
config = Gio.DBusProxy.new_for_bus_sync(Gio.BusType.SESSION, 0, None, NAME, "/org/gnome/Mutter/DisplayConfig", NAME)
serial, ((spec, modes, _),), _, _ = config.GetCurrentState()
monitor = (0, 0, float(sys.argv[1]), 0, True, [(spec[0], modes[0][0], {})])
config.ApplyMonitorsConfig("(uua(iiduba(ssa{sv}))a{sv})", serial, TEMPORARY, [monitor], {})
