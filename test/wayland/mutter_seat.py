"""Gives headless Mutter a keyboard and a pointer, as a person's seat has. Without them no app is told of the focus."""

from gi.repository import Gio, GLib

NAME = "org.gnome.Mutter.RemoteDesktop"
SHIFT = 42
bus = Gio.bus_get_sync(Gio.BusType.SESSION)


def call(path, interface, member, args=None):
    return bus.call_sync(NAME, path, interface, member, args, None, Gio.DBusCallFlags.NONE, -1).unpack()


(session,) = call("/org/gnome/Mutter/RemoteDesktop", NAME, "CreateSession")
call(session, f"{NAME}.Session", "Start")
# Newer releases make each device at its first event.
call(session, f"{NAME}.Session", "NotifyPointerMotionRelative", GLib.Variant("(dd)", (50, 50)))
for down in (True, False):
    call(session, f"{NAME}.Session", "NotifyKeyboardKeycode", GLib.Variant("(ub)", (SHIFT, down)))
print("ready", flush=True)
GLib.MainLoop().run()
