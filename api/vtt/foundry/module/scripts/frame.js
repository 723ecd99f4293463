// The one frame of Vespers' /embed. It lies hidden while the window is closed, so that chat and the button go on.
// The server writes server.js into the zip.
import { SERVER } from "./server.js";

const ORIGIN = new URL(SERVER).origin;
const PROTOCOL = 1;
const SILENCE_MS = 15_000;
const NO_ANSWER = `No answer from ${SERVER}. Is it up, with ${location.origin} in VESPERS_FRAME_ORIGINS?`;

export class Frame {
  #heard;
  #holder;
  #element;
  #silence;

  /** `heard` is called with each message of the protocol. */
  constructor(heard) {
    this.#heard = heard;
  }

  /** Shows the table in a window's content. */
  show(content) {
    if (!content.contains(this.#holder)) this.#load(content, "play");
  }

  hide() {
    this.#load(document.body, "relay");
  }

  send(type, fields) {
    this.#element.contentWindow?.postMessage({ vespers: PROTOCOL, type, ...fields }, ORIGIN);
  }

  #load(parent, mode, trouble = "") {
    clearTimeout(this.#silence);
    this.#holder?.remove();
    // A browser serves many worlds and users, and each pairs for herself.
    const query = new URLSearchParams({ mode, parent: location.origin, profile: `${game.world.id} ${game.user.id}` });
    const frame = document.createElement("iframe");
    Object.assign(frame, { title: "Vespers", allow: "clipboard-write", src: `${SERVER}/embed?${query}` });
    // Detaching the window moves the frame to another browser window, where it loads again.
    frame.onload = () => {
      frame.ownerDocument.defaultView.addEventListener("message", this.#listen);
      clearTimeout(this.#silence);
      this.#silence = setTimeout(() => this.#load(parent, mode, NO_ANSWER), SILENCE_MS);
      this.send("hello");
    };
    const problem = Object.assign(document.createElement("p"), { role: "alert", textContent: trouble });
    this.#element = frame;
    this.#holder = Object.assign(document.createElement("div"), { className: `vespers-frame vespers-${mode}` });
    this.#holder.append(problem, frame);
    parent.append(this.#holder);
  }

  #listen = ({ origin, source, data }) => {
    if (origin !== ORIGIN || source !== this.#element.contentWindow || data?.vespers !== PROTOCOL) return;
    clearTimeout(this.#silence);
    this.#holder.firstChild.textContent = "";
    this.#heard(data);
  };
}
