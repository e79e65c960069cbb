// Moves, piles, rules and results in words.

/** @import { Ending, GameInfo, GameKind, Move, Outcome, PileRule, Rules, Side, Take, TimeControl } from "../protocol.js" */

/** @typedef {Pick<GameInfo, "piece" | "pieces">} Units */

/** @type {Record<Ending, string>} */
const ENDINGS = { PlayedOut: "", Resigned: "resigned", OutOfTime: "ran out of time", Left: "left" };
/** @type {Partial<Record<GameKind, string>>} What a move takes, in the games whose `Rules` cannot say it. */
const OWN_TAKES = {
  Halves: "up to half",
  Fibonacci: "any but all, then up to twice the last take",
  Medley: "from a pile by its own rule",
};

/**
 * What a game's pieces are called.
 * @param {GameInfo[]} games
 * @param {GameKind} game
 * @returns {Units}
 */
export function unitsOf(games, game) {
  return games.find((info) => info.game === game) ?? { piece: "piece", pieces: "pieces" };
}

/**
 * A side's index in a pair.
 * @param {Side} side
 */
export function sideIndex(side) {
  return side === "First" ? 0 : 1;
}

/**
 * The letter of a pile.
 * @param {number} pile
 */
export function letter(pile) {
  return String.fromCharCode(65 + pile);
}

/**
 * "10,000".
 * @param {number} count
 */
export function withCommas(count) {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * "3 stones".
 * @param {Units} units
 * @param {number} count
 */
export function counted(units, count) {
  return `${withCommas(count)} ${count === 1 ? units.piece : units.pieces}`;
}

/**
 * "1, 3 or 4".
 * @param {(number | string)[]} items
 * @param {string} conjunction
 */
export function series(items, conjunction) {
  return items.length > 1
    ? `${items.slice(0, -1).join(", ")} ${conjunction} ${items[items.length - 1]}`
    : items.join("");
}

/**
 * "2 stones", or "2 stones from B" where there are several piles.
 * @param {Units} units
 * @param {Move} move
 * @param {number[]} piles
 */
export function taking(units, move, piles) {
  return counted(units, move.count) + (piles.length > 1 ? ` from ${letter(move.pile)}` : "");
}

/**
 * Every pile's size, to be read aloud.
 * @param {Units} units
 * @param {number[]} piles
 */
export function positionInWords(units, piles) {
  return piles.length === 1
    ? `${counted(units, piles[0])} left`
    : piles.map((size, pile) => `${letter(pile)} has ${size}`).join(", ");
}

/**
 * "1 to 3".
 * @param {Take} take
 */
export function amounts(take) {
  if (take === "Any") return "any number";
  if ("List" in take) return series(take.List, "or");
  return take.UpTo > 2 ? `1 to ${withCommas(take.UpTo)}` : series([1, 2].slice(0, take.UpTo), "or");
}

/**
 * "1 to 3", or "up to half".
 * @param {PileRule} rule
 */
export function pileRuleInWords(rule) {
  if (rule === "Half") return "up to half";
  return amounts("Fixed" in rule ? rule.Fixed : { UpTo: rule.Twice });
}

/**
 * Whether a game's piles have rules of their own, so that it takes no `last` and no one `take`.
 * @param {GameKind} game
 */
export function hasOwnTakes(game) {
  return game in OWN_TAKES;
}

/**
 * The rules in a line.
 * @param {Units} units
 * @param {Pick<Rules, "game" | "take" | "last">} rules
 * @param {boolean} severalPiles
 * @param {PileRule[]} pileRules To be spelled out, where there is no board to show them.
 */
export function rulesLine(units, { game, take, last }, severalPiles, pileRules = []) {
  const each = pileRules.map((rule, pile) => `${pileRuleInWords(rule)} from ${letter(pile)}`).join("; ");
  const taken = pileRules.length > 1 ? each : OWN_TAKES[game];
  return `Take ${taken ?? amounts(take) + (severalPiles ? " from a pile" : "")}. The last ${units.piece} ${last.toLowerCase()}.`;
}

/**
 * "5 min each, +2 s a move".
 * @param {TimeControl} clock
 */
export function clockInWords({ seconds, increment }) {
  return `${seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} seconds`} each${increment ? `, +${increment} s a move` : ""}`;
}

/**
 * All that someone should know before they agree to a game.
 * @param {GameInfo[]} games
 * @param {Rules} rules
 * @param {number[] | null} piles The start, unless it is the game's own.
 * @param {PileRule[]} pileRules Those that were chosen.
 */
export function termsOf(games, rules, piles, pileRules = []) {
  const units = unitsOf(games, rules.game);
  const info = games.find((each) => each.game === rules.game);
  const [least, most] = piles ? [piles, piles] : [info?.smallest ?? [], info?.largest ?? []];
  let start = `${pileRules.length || least.length} piles of ${least[0]} to ${most[0]}`;
  if (least.join() === most.join())
    start = least.length > 1 ? `Piles of ${series(least, "and")}` : counted(units, least[0] ?? 0);
  else if (least.length === 1) start = `${least[0]} ${info?.asks_start ? "or more" : `to ${most[0]}`} ${units.pieces}`;
  return `${start}. ${rulesLine(units, rules, least.length > 1, pileRules)}${rules.clock ? ` Clock: ${clockInWords(rules.clock)}.` : ""}`;
}

/**
 * A name or a code set apart in a sentence, so that it is not translated and, if it is written right to left, does not
 * reorder the words around it.
 * @param {string} name
 */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/**
 * "Ana wins", and why if the game was not played out.
 * @param {string[]} names
 * @param {Outcome} outcome
 * @param {Side | null} you
 */
export function resultInWords(names, outcome, you) {
  const winner = sideIndex(outcome.winner);
  const won = outcome.winner === you;
  const loser = you && !won ? "you" : isolated(names[1 - winner]);
  const why = ENDINGS[outcome.ending];
  return (won ? "You win" : `${isolated(names[winner])} wins`) + (why ? ` (${loser} ${why})` : "");
}

/**
 * "5 min ago".
 * @param {number} seconds Since 1970.
 * @param {number} now In milliseconds.
 */
export function ago(seconds, now) {
  const minutes = Math.floor((now / 1000 - seconds) / 60);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60
    ? `${Math.floor(minutes / 60)} h ago`
    : new Date(seconds * 1000).toLocaleDateString("en", { dateStyle: "medium" });
}

/**
 * A rating, with a question mark while it is provisional.
 * @param {{points: number, provisional: boolean}} rating
 */
export function ratingInWords({ points, provisional }) {
  return `${points}${provisional ? "?" : ""}`;
}
