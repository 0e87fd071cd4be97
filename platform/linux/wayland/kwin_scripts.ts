/**
 * Programs for KWin's own JavaScript engine, on Plasma 5 and 6. Each is a function body with `input`, a JSON value,
 * and `reply(value)` in scope.
 */

const WINDOWS = `
  const plasma6 = workspace.windowList !== undefined;
  const windows = Array.from(plasma6 ? workspace.windowList() : workspace.clientList());
  const idOf = (window) => String(window.internalId).replace(/[{}-]/g, "");
  const box = (rect) => [rect.x, rect.y, rect.width, rect.height];
  // The frame adds KWin's decoration and the buffer the app's shadow. Plasma 5 has no property for what they share.
  const clientBox = ({ frameGeometry: a, bufferGeometry: b }) => {
    const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
    return [x, y, Math.min(a.x + a.width, b.x + b.width) - x, Math.min(a.y + a.height, b.y + b.height) - y];
  };
`;

export const LIST = `${WINDOWS}
  const onThisDesktop = (window) => window.onAllDesktops ||
    (plasma6 ? window.desktops.includes(workspace.currentDesktop) : window.desktop === workspace.currentDesktop);
  reply(windows.filter((window) => !window.deleted).sort((a, b) => b.stackingOrder - a.stackingOrder).map((window) => ({
    id: idOf(window),
    kind: window.dock ? "panel" : window.desktopWindow ? "desktop" :
      window.notification || window.criticalNotification ? "notification" :
      window.tooltip || window.specialWindow ? "popover" : window.popupWindow ? "menu" :
      window.dialog || window.transient ? "dialog" : "window",
    title: window.caption,
    classes: [String(window.resourceName), String(window.resourceClass)],
    pid: window.pid > 0 ? window.pid : undefined,
    ownerId: window.transientFor ? idOf(window.transientFor) : undefined,
    modal: window.modal,
    bounds: clientBox(window),
    surface: box(window.bufferGeometry),
    outer: box(window.frameGeometry),
    focused: window.active,
    minimized: window.minimized,
    maximized: String(box(window.frameGeometry)) === String(box(workspace.clientArea(KWin.MaximizeArea, window))),
    visible: !window.minimized && onThisDesktop(window),
  })));
`;

export const CHANGE = `${WINDOWS}
  const window = windows.find((each) => idOf(each) === input.id);
  if (!window) return reply(false);
  const change = input.change;
  const [x, y, width, height] = box(window.frameGeometry);
  const inner = clientBox(window);
  switch (change.kind) {
    case "focus": workspace[plasma6 ? "activeWindow" : "activeClient"] = window; break;
    case "close": window.closeWindow(); break;
    case "minimize": window.minimized = true; break;
    case "maximize": window.setMaximize(true, true); break;
    case "restore": if (window.minimized) window.minimized = false; else window.setMaximize(false, false); break;
    case "move":
      window.frameGeometry = { x: change.to.x + x - inner[0], y: change.to.y + y - inner[1], width, height };
      break;
    case "resize":
      window.frameGeometry = { x, y, width: change.width + width - inner[2], height: change.height + height - inner[3] };
      break;
  }
  reply(true);
`;

export const WATCH = `${WINDOWS}
  const changed = () => reply(true);
  const follow = (window) => window.captionChanged.connect(changed);
  const noun = plasma6 ? "window" : "client";
  for (const event of ["Added", "Removed", "Activated"]) workspace[noun + event].connect(changed);
  workspace[noun + "Added"].connect(follow);
  windows.forEach(follow);
  changed();
`;
