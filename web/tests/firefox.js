// An ordinary Firefox, which Playwright drives by WebDriver BiDi.

// Later versions send a command that Firefox ESR lacks.
import { firefox } from "playwright-for-firefox";

/** Firefox's bits for what a pointer can do. Headless, it would have none. */
const [FINGER, MOUSE] = [1, 6];

export function launch(executablePath, isPhone) {
  const pointer = isPhone ? FINGER : MOUSE;
  const firefoxUserPrefs = {
    "ui.primaryPointerCapabilities": pointer,
    "ui.allPointerCapabilities": pointer,
    "dom.w3c_touch_events.enabled": Number(isPhone),
    "ui.useOverlayScrollbars": Number(isPhone),
  };
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs });
}

/** Playwright's own touchscreen does nothing here. This mends it, and gives what `fingersOn` does. */
export function connectFingers(page) {
  const touchscreen = page._connection.toImpl(page).delegate.rawTouchscreen;
  const session = touchscreen._session;
  let down = [];
  const put = async (points) => {
    const actionsOf = (id) => {
      if (!points[id]) return [{ type: "pause" }, { type: "pointerUp", button: 0 }];
      const move = { type: "pointerMove", x: Math.round(points[id].x), y: Math.round(points[id].y) };
      return down[id] ? [move] : [move, { type: "pointerDown", button: 0 }];
    };
    const finger = (_, id) => ({ type: "pointer", id: `finger ${id}`, parameters: { pointerType: "touch" }, actions: actionsOf(id) });
    const actions = Array.from({ length: Math.max(points.length, down.length) }, finger);
    down = points;
    await session.send("input.performActions", { context: session.sessionId, actions });
  };
  touchscreen.tap = (_, x, y) => put([{ x, y }]).then(() => put([]));
  return put;
}
