// Pieces in flight, and confetti. They are copies on a layer that no press can hit, over a page that is already up to date.

/** @import { Changes, Taking } from "../feel/changes.js" */

const FLIGHT_MILLIS = 420;
/** How long another's pieces are held up where they lay, so that they can be counted. */
const SHOWING_MILLIS = 380;
/** From the first piece's leaving to the last's, at most. */
const SPREAD_MILLIS = 180;
const CONFETTI = { win: 44, coin: 90 };

/**
 * Calls `draw`, and sets in motion what `changes` tell of.
 * @param {Changes} changes
 * @param {() => void} draw
 */
export function drawWithMotion({ taking, result, isInView }, draw) {
  const isStill = !(taking || result) || !isInView || document.hidden;
  if (isStill || !matchMedia("(prefers-reduced-motion: no-preference)").matches) return draw();
  const lay = taking ? boxesInPile(taking, "[data-count]") : [];
  draw();
  if (taking) {
    // The pile may have been laid out afresh. A picture, or a pile that is not drawn whole, lacks the gaps.
    const gaps = boxesInPile(taking, ".taken");
    fly(taking, gaps.length >= lay.length ? gaps : lay);
  }
  if (result === "win" || result === "coin") celebrate(result);
}

/**
 * Where the last pieces of this kind are, as many as were taken.
 * @param {Taking} taking
 * @param {string} kind
 */
function boxesInPile({ move }, kind) {
  const pieces = document.querySelectorAll("#board .pile")[move.pile]?.querySelectorAll(`.piece${kind}`) ?? [];
  return [...pieces].slice(-move.count).map((piece) => piece.getBoundingClientRect());
}

/**
 * Without seats, the learner sits below the board and the computer above.
 * @param {Taking} taking
 * @param {DOMRect[]} boxes
 */
function fly({ move, seat, isOwn }, boxes) {
  const board = document.getElementById("board");
  if (!board || boxes.length === 0) return;
  const taker = document.querySelector(`.seat[data-seat="${seat}"]`);
  const goal = (taker ?? board).getBoundingClientRect();
  const [goalX, goalY] = [goal.x + goal.width / 2, goal.y + goal.height * (taker ? 0.5 : Number(isOwn))];
  const layer = addLayer();
  Object.assign(layer.dataset, { game: board.dataset.game, piece: board.dataset.piece, look: move.pile });
  const showing = isOwn ? 0 : SHOWING_MILLIS;
  const stagger = Math.min(SPREAD_MILLIS / boxes.length, 60);
  boxes.forEach((box, index) => {
    const wait = showing + index * stagger;
    const duration = wait + FLIGHT_MILLIS;
    const there = `translate(${goalX - box.x - box.width / 2}px, ${goalY - box.y - box.height / 2}px) scale(0.4)`;
    const lifted = isOwn ? "scale(0.9)" : "translateY(-10%) scale(1.15)";
    addSprite(layer, "piece", box).animate(
      [
        { transform: isOwn ? lifted : "none", easing: "ease-out" },
        { transform: lifted, offset: wait / duration / 3 },
        { transform: lifted, offset: wait / duration, easing: "ease-in-out" },
        { opacity: 1, offset: 0.9 },
        { transform: there, opacity: 0 },
      ],
      duration,
    );
  });
  if (!isOwn) {
    const tag = addSprite(layer, "how-many", boxes[0]);
    tag.dataset.label = `−${move.count}`;
    tag.animate({ opacity: [0, 1, 1, 0], offset: [0, 0.1, 0.8, 1] }, showing + SPREAD_MILLIS + FLIGHT_MILLIS);
  }
  taker?.animate(
    { transform: ["none", "scale(1.03)", "none"] },
    { delay: showing + FLIGHT_MILLIS * 0.8, duration: 220 },
  );
  removeOnceStill(layer);
}

/** @param {keyof typeof CONFETTI} result */
function celebrate(result) {
  const prize = document.querySelector(".occasion .prize");
  if (!prize) return;
  const arrival = result === "coin" ? "rotateY(900deg) scale(0.2)" : "rotate(-25deg) scale(0.2)";
  prize.animate(
    { transform: [arrival, "scale(1.2)", "none"], offset: [0, 0.75, 1], easing: "ease-out" },
    result === "coin" ? 1300 : 600,
  );
  const { x, y, width, height } = prize.getBoundingClientRect();
  const reach = Math.min(innerWidth, 900) * 0.6;
  const layer = addLayer();
  layer.dataset.result = result;
  for (let left = CONFETTI[result]; left > 0; left--) {
    const [across, up, turns] = [(Math.random() * 2 - 1) * reach, 20 + Math.random() * 130, Math.random() * 6 - 3];
    /** @type {(share: number, down: number) => string} */
    const at = (share, down) => `translate(${across * share}px, ${down}px) rotate3d(1, 0.6, 1, ${turns * share}turn)`;
    addSprite(layer, "confetti", new DOMRect(x + width / 2, y + height / 2, 11, 11)).animate(
      [
        { transform: at(0, 0), opacity: 1, easing: "ease-out" },
        { transform: at(0.6, -up), offset: 0.28, easing: "ease-in" },
        { opacity: 1, offset: 0.8 },
        { transform: at(1, 380 - up), opacity: 0 },
      ],
      { delay: left * 7, duration: 1300 + Math.random() * 700 },
    );
  }
  removeOnceStill(layer);
}

function addLayer() {
  const layer = Object.assign(document.createElement("div"), { className: "flight" });
  layer.setAttribute("aria-hidden", "true");
  return document.body.appendChild(layer);
}

/**
 * @param {HTMLElement} layer
 * @param {string} className
 * @param {DOMRect} box
 */
function addSprite(layer, className, { x, y, width, height }) {
  const sprite = Object.assign(document.createElement("span"), { className });
  Object.assign(sprite.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  sprite.style.setProperty("--size", `${width}px`);
  return layer.appendChild(sprite);
}

/** @param {HTMLElement} layer */
function removeOnceStill(layer) {
  const flights = [...layer.children].flatMap((sprite) => sprite.getAnimations());
  for (const flight of flights) flight.effect?.updateTiming({ fill: "forwards" });
  Promise.allSettled(flights.map((flight) => flight.finished)).then(() => layer.remove());
}
