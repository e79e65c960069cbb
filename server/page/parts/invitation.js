// A code, with its link and its QR code.

/** @import { Reply } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { State, Step } from "../core/state.js" */

import { button, h } from "../core/nodes.js";
import { notify } from "../core/step.js";

/** @typedef {Body<Reply, "Invitation">} Invitation */

/** The light margin of a QR code, in modules. */
const QUIET_ZONE = 4;

/**
 * Every way for `who` to get in.
 * @param {string} code
 * @param {Invitation | null} invitation
 * @param {string} who
 * @param {State | null} state Without it, there are no buttons.
 */
export function drawInvitation(code, invitation, who, state) {
  const { link: address = "", qr_code: rows = [] } = invitation ?? {};
  /** @type {(step: Step, done: string) => void} */
  const copied = (step, done) =>
    notify(step, done ? "The link is copied." : "The link is selected; copy it with your browser's menu.");
  return h(
    "div.invitation",
    { class: rows.length > 0 && "scannable" },
    h("p", { id: "room-code", translate: "no" }, code),
    rows.length > 0 && qrCode(rows),
    h("p.how", null, `${who} ${rows.length > 0 ? "scans this, " : ""}types the code on this site, or opens`),
    h("p", { id: "room-link", translate: "no" }, unbrokenAtCode(address)),
    address && rows.length === 0 && h("p.quiet", null, "This server can be reached from this computer only."),
    address &&
      state &&
      h(
        "div.buttons",
        null,
        button("Copy link", (step) => step.effects.push({ copy: "#room-link", then: copied }), { class: "primary" }),
        state.canShare && button("Share", (step) => step.effects.push({ share: address })),
      ),
  );
}

/**
 * A link that wraps between its parts, and never inside its code.
 * @param {string} address
 */
function unbrokenAtCode(address) {
  const cut = Math.max(address.lastIndexOf("/join/"), 0);
  const site = address
    .slice(0, cut)
    .split(/(?=:\d)/)
    .flatMap((part) => [part, h("wbr", null)]);
  return [...site, h("span.unbroken", null, address.slice(cut))];
}

/** @param {string[]} rows */
function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) =>
    [...row].map((digit, x) => (digit === "1" ? `M${x + QUIET_ZONE} ${y + QUIET_ZONE}h1v1h-1z` : "")),
  );
  return h(
    "svg.qr",
    { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": "The link as a QR code" },
    h("path", { d: squares.join("") }),
  );
}
