import { Frame } from "./frame.js";
import { hearClaims, relay } from "./relay.js";
import { MODULE, registerStore } from "./store.js";
import { askToPairAgain, eraseOldTokens, oldTokens } from "./upgrade.js";

const ICON = "fa-solid fa-church";
const IDLE = { title: "Vespers", icon: ICON };
const AWAITED = { title: "Vespers: your turn", icon: "fa-solid fa-bell vespers-awaited" };

let look = IDLE;

const frame = new Frame((message) => {
  if (message.type === "events") relay(message.table, message.events);
  else if (message.type === "revoked") eraseOldTokens();
  else if (message.type === "state") {
    const tokens = oldTokens();
    if (tokens.length) frame.send("revoke", { tokens });
    dressButton(message.awaited ? AWAITED : IDLE);
  }
});

function dressButton(wanted) {
  if (look === wanted) return;
  look = wanted;
  ui.controls.render({ reset: true });
}

class TableWindow extends foundry.applications.api.ApplicationV2 {
  static DEFAULT_OPTIONS = {
    id: "vespers-panel",
    classes: ["vespers"],
    window: { title: "Vespers", icon: ICON, resizable: true },
    position: { width: 520, height: 720 },
  };

  async _renderHTML() {
    return frame;
  }

  _replaceHTML(rendered, content) {
    rendered.show(content);
  }

  _onClose(options) {
    super._onClose(options);
    frame.hide();
  }
}

let tableWindow;
const open = () => (tableWindow ??= new TableWindow()).render({ force: true });

Hooks.once("init", () => {
  registerStore();
  game.modules.get(MODULE).api = { open };
});

Hooks.on("getSceneControlButtons", (controls) => {
  const { tools } = controls.tokens;
  const order = Object.keys(tools).length;
  tools[MODULE] = { name: MODULE, ...look, order, button: true, onChange: open };
});

// The scene controls are idle in a world without a scene, so the window also has a chat command.
Hooks.on("chatMessage", (log, message) => {
  if (!/^(<p>)?\/vespers\s*(<\/p>)?$/.test(message.trim())) return true;
  open();
  return false;
});

Hooks.once("ready", () => {
  hearClaims();
  if (askToPairAgain()) open();
  else if (!tableWindow) frame.hide();
});
