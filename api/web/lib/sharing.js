// Links for other people and other devices: an address that they can reach, and its QR code.
import { get, requestBlob } from "./api.js";
import { h, redraw } from "./dom.js";
import { copyField } from "./handing.js";
import { remember } from "./memory.js";
import { explain } from "./notices.js";

const THIS_MACHINE = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;
const UNREACHABLE =
  "Only this machine can open it. To let others in, start the server with --host 0.0.0.0, or set VESPERS_PUBLIC_URL.";

/** @type {Api["ServerAddress"] | undefined} */
let known;

/** Await this before drawing a `sharedLink`. */
export async function loadAddress() {
  known ??= await get("/v1/address");
}

/** The page `hash` as others reach it. @param {string} hash */
export function reachable(hash) {
  const here = THIS_MACHINE.test(location.hostname);
  const base = known?.public_url ?? (here ? known?.network_url : null);
  return new URL(hash, base ? `${base}/` : new URL("../../", import.meta.url));
}

/** Whether another device could open this server's links. */
export const isReachable = () => !THIS_MACHINE.test(reachable("#/").hostname);

/** A picture of `link` for a phone's camera. The link travels in a request's body, which no log keeps. @param {string} link @param {string} label */
export function qrCode(link, label) {
  /** @type {{asked?: boolean, src?: string, trouble?: string}} */
  const code = remember(`qr ${link}`, {});
  if (!code.asked) {
    code.asked = true;
    requestBlob("POST", "/v1/qr-codes", { body: { text: link } })
      .then(
        (picture) => Object.assign(code, { src: URL.createObjectURL(picture) }),
        (error) => Object.assign(code, { trouble: explain(error) }),
      )
      .finally(redraw);
  }
  if (code.trouble) {
    const onclick = () => Object.assign(code, { asked: false, trouble: undefined });
    return h("p.fault", code.trouble, " ", h("button.quiet", { type: "button", onclick }, "Try again"));
  }
  return h(
    "div.qr-code",
    { mounted: (/** @type {Element} */ box) => box.scrollIntoView({ block: "nearest" }) },
    code.src && h("img", { src: code.src, alt: label }),
  );
}

/** A link to the page `hash`, to copy or to scan. @param {string} id @param {string} label @param {string} hash @param {string} hint @param {boolean} [open] Whether the QR code shows at once. */
export function sharedLink(id, label, hash, hint, open = false) {
  const { href, hostname } = reachable(hash);
  if (!isReachable()) return copyField(id, label, href, `${hint} ${UNREACHABLE}`);
  const shown = remember(`${id} code`, { open });
  const ontoggle = (/** @type {Fields} */ { target }) => Object.assign(shown, { open: target.open });
  const nearby = hostname !== location.hostname && !known?.public_url;
  return h(
    "div.shared-link",
    copyField(id, label, href, nearby ? `${hint} It works on this machine’s network.` : hint),
    h(
      "details",
      { ontoggle, open: shown.open },
      h("summary", "Show a QR code"),
      shown.open && qrCode(href, "QR code for a phone’s camera"),
    ),
  );
}
