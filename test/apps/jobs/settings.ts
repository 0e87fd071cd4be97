/** Jobs in settings panels. */
import assert from "node:assert/strict";
import { eventually } from "../../support/mod.ts";
import type { Job } from "./desk.ts";

export const settingsJobs: Job[] = [{
  name: "Xfce's Appearance: choose a font that is scrolled out of view",
  async run(desk) {
    await desk.do("launch", "xfce4-appearance-settings");
    await desk.do("click", "tab:Fonts");
    await desk.do("click", "button:Sans*", "--expect", "appears=cell:Sans Bold");
    await desk.do("select", "table", "DejaVu Serif Bold");
    await desk.do("click", "button:Select");
    const font = () => desk.desktop.output("xfconf-query", "-c", "xsettings", "-p", "/Gtk/FontName");
    await eventually(async () => assert.equal(await font(), "DejaVu Serif Bold 10"));
  },
}, {
  name: "Qt5 Settings: change the style and an interval",
  async run(desk) {
    await desk.do("launch", "qt5ct");
    assert.match((await desk.do("read")).text, /tab "Appearance".*"Style:".*combobox "Color scheme:".*"OK"/s);
    await desk.do("select", "combobox:Style", "Windows");
    await desk.do("click", "tab:Interface");
    await desk.do("set-value", "incrementor:Double click interval", "650");
    await desk.do("click", "button:Apply");
    await desk.holds("~/.config/qt5ct/qt5ct.conf", /\nstyle=Windows.*double_click_interval=650/s);
  },
}, {
  name: "GNOME Calculator: choose the first option of a combo row",
  async run(desk) {
    await desk.do("launch", "gnome-calculator", "--env", "GSETTINGS_BACKEND=keyfile");
    assert.match((await desk.do("read")).text, /"7".*"8".*"9".*"4".*"5".*"6".*"1".*"2".*"3"/s);
    await desk.do("click", "button:* menu");
    await desk.do("click", "menuitem:Preferences", "--expect", "appears=combobox:Angle units");
    await desk.do("click", "combobox:Word size");
    assert.match((await desk.do("read")).text, /combobox "Angle units" = "Degrees"/i);
    await desk.do("press", "escape");
    await desk.do("select", "combobox:Angle units", "Radians");
    // Newer versions draw the dialog inside the main window.
    if ((await desk.desktop.cli.ok("list-windows")).some(({ title }) => title === "Preferences")) {
      const { exit, stdout } = await desk.desktop.cli.raw("close-app", "gnome-calculator", "--timeout-ms", 1000);
      assert.notEqual(exit, 0);
      assert.match(stdout, /its dialog \\"Preferences\\" is open/);
      await desk.do("close-window");
    } else await desk.do("click", "dialog:Preferences >> button:Close", "--expect", "gone=dialog:Preferences");
    await desk.do("close-app", "gnome-calculator");
    await desk.holds("~/.config/glib-2.0/settings/keyfile", /angle-units='radians'/);
  },
}];
