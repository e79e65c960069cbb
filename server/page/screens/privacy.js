// What the server keeps, for a parent to read.

/** @import { Screen, State } from "../core/state.js" */

import { h, heading, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";

const TITLE = "What this server keeps";

/** @type {Record<string, string[]>} The points under each heading. */
const SECTIONS = {
  "What is kept": [
    "A player's name, which need not be a real one, and their sign-in code. Opening this site makes a player called Guest. Nobody is asked for an email address or an age.",
    "Their games, move by move, with their wins, rating and progress in the course. For a pupil, also their class and their latest answer to the teacher.",
    "A log of when each device connected and from which internet address, with the names of who played and won. It never has a pupil's name.",
    "Chat is not saved. The browser keeps a key that says which player it is. There are no adverts, and nothing goes to other sites.",
  ],
  "Who can see it": [
    "A pupil's name is shown only to their teacher and classmates. Everyone else sees “Pupil”. The teacher also sees their games, progress, answers and sign-in code.",
    "Any other player's name, wins and rating are open to every visitor.",
    "Anyone can watch a public match, and any other game if they have its link.",
    "The person who runs this server, its owner, can read everything.",
  ],
  "For how long": [
    "Records stay until someone deletes them. The owner may do so at any time.",
    "An unfinished game goes 30 days after anyone was last at it.",
    "What was never used goes after 90 days: a player with no games, progress, class or tournament, a class with no pupils, and a tournament that never started.",
    "The owner decides how long to keep the log, and any backups.",
  ],
  "How to have it deleted": [
    "For a pupil, ask the teacher, who can remove one pupil or the whole class. If the teacher cannot, the owner can delete the class.",
    "Anyone else presses “Sign in or out” on the first screen, and then “Delete my player”. Their classes and tournaments go too. The owner can also do it.",
    "It is gone from the server's records within a minute. Finished games stay in each opponent's history, and points in others' tournaments, under “Deleted player” or “Pupil”.",
    "That does not reach the log, the owner's backups, or a report that a teacher has saved. Ask the owner or the teacher.",
  ],
};

/** @type {Screen} */
export const privacyScreen = {
  view({ server, route }) {
    const body = h(
      "section.card.prose",
      { key: "privacy" },
      heading(TITLE),
      server?.stores === false &&
        h("p", null, "This server saves no records, so all of this but its log is gone as soon as it stops."),
      Object.entries(SECTIONS).map(([title, points]) => [
        h("h3", null, title),
        h(
          "ul",
          null,
          points.map((point) => h("li", null, point)),
        ),
      ]),
      link("Go back", route.saved.from ?? routeTo("home"), { class: "button" }),
    );
    return { title: TITLE, body };
  },
};

/**
 * The link to it, from which "Go back" returns to the present screen.
 * @param {State} state
 */
export function privacyLink({ route }) {
  const there = routeTo("privacy", { saved: { from: { ...route, saved: {} } } });
  return link(TITLE, there, { key: "privacy", class: "small-print" });
}
