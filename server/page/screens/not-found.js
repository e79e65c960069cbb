// An address that leads nowhere.

/** @import { Screen } from "../core/state.js" */

import { h } from "../core/nodes.js";
import { homeButton, middleCard } from "../parts/layout.js";

/** @type {Screen} */
export const notFoundScreen = {
  view: () =>
    middleCard("There is no such page", h("p", null, "Check the address, or start from the beginning."), homeButton()),
};
