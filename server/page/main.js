// Starts the page, and hands each message from the server to whoever needs it.

/** @import { Incoming } from "./protocol.js" */

import { find, onSubmit } from "./dom.js";
import { fitHome, onHomeMessage, refreshHome, startHome } from "./home.js";
import { connect, redial, send } from "./link.js";
import { forBrowser } from "./memory.js";
import { showReview, startReview } from "./review.js";
import { notify, showScreen, showTrouble } from "./screen.js";
import { comeBack, leave, onSittingMessage, startSitting } from "./sitting.js";
import { allowChat, currentGame, onTableMessage, startTable } from "./table.js";
import { indexOf } from "./words.js";

/** The computer answers at once, so its move is held back until the player has seen their own. */
const COMPUTER_PAUSE_MILLIS = 600;

const nameField = find("name", HTMLInputElement);
/** Messages are acted on strictly in order, even across that pause. */
let inbox = Promise.resolve();
let oneRoom = false;

/** @param {Incoming} message */
async function act(message) {
  const game = currentGame();
  const byComputer = message.Moved && game?.level && game.you && indexOf(game.you) === message.Moved.turn % 2;
  if (byComputer && !game.clocks) await new Promise((resolve) => setTimeout(resolve, COMPUTER_PAUSE_MILLIS));

  if (message.Lobby || message.Leaderboard || message.History) onHomeMessage(message);
  else if (message.Review) showReview(message.Review);
  else if (onSittingMessage(message)) onTableMessage(message);
  if (message.Paused) showTrouble(message.Paused.paused ? "Paused: the server cannot store moves. Nothing is lost, and the clocks are stopped." : "");
  // A host's server waits to stop until its guest has the result, and this says so.
  if (hostHasLeft()) send("Leave");
}

function hostHasLeft() {
  const game = currentGame();
  return oneRoom && game?.outcome && game.seats.some((seat) => seat.presence === "Left");
}

function rename() {
  const name = nameField.value.trim();
  if (name === nameField.defaultValue) return;
  nameField.defaultValue = name;
  forBrowser.set("name", name || null);
  redial();
}

startHome();
startTable();
startReview(() => showScreen(currentGame() ? "table" : "home"));
startSitting(refreshHome);
nameField.addEventListener("change", rename);
onSubmit("name-form", rename);
connect({
  up(server, name) {
    oneRoom = server.one_room;
    showTrouble("");
    nameField.defaultValue = name;
    if (document.activeElement !== nameField || nameField.value.trim() === forBrowser.get("name")) nameField.value = name;
    allowChat(server.chat);
    fitHome(server);
    inbox = inbox.then(comeBack).then(refreshHome);
  },
  message(message) {
    inbox = inbox.then(() => act(message)).catch(reportError);
  },
  down(why, reason) {
    if (reason === "SeatTaken") {
      leave(why);
    } else if (reason === "BadName") {
      forBrowser.set("name", null);
      notify(why);
    } else {
      showTrouble(hostHasLeft() ? "" : why);
    }
  },
});
