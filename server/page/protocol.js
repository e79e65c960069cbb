// The shapes of the server's JSON. Only the type checker reads this file.

/**
 * @typedef {"First" | "Second"} Side
 * @typedef {"Stones" | "Balls" | "Protons" | "Classic" | "Marienbad" | "Nimatron"} GameKind
 * @typedef {"Any" | {UpTo: number} | {List: number[]}} Take
 * @typedef {{seconds: number, increment: number}} TimeControl
 * @typedef {{game: GameKind, take: Take, last: string, clock: TimeControl | null, summary: string}} Rules
 * @typedef {{game: string, piles: number[] | null, take: Take | null, last: string | null,
 *   first: string | null, clock: TimeControl | null}} Setup
 * @typedef {{pile: number, count: number}} Move
 * @typedef {{winner: Side, ending: string, coin: boolean}} Outcome
 * @typedef {"Here" | {Away: {grace_seconds: number}} | "Overdue" | "Left"} Presence
 * @typedef {{name: string, presence: Presence, score: number, wants_rematch: boolean}} Seat
 * @typedef {{game: string, rules: Rules, code: string | null, level: string | null, you: Side | null,
 *   token: string | null, seats: Seat[], start: number[], piles: number[], turn: number,
 *   recent: Move[], clocks: number[] | null, outcome: Outcome | null}} Snapshot
 * @typedef {{id: string, name: string, chat: boolean, one_room: boolean}} ServerInfo
 * @typedef {{Text: string} | {Table: string[]}} Passage
 * @typedef {{moves: Move[], explanation: Passage[]}} Solution
 * @typedef {{name: string, rules: Rules, piles: number[] | null}} Seeker
 * @typedef {{waiting: Seeker[], games: {code: string, game: GameKind, players: string[]}[]}} Lobby
 * @typedef {{name: string, wins: number, losses: number, coins: number}} Standing
 * @typedef {{id: string, game: GameKind, players: string[], outcome: Outcome}} HistoryEntry
 * @typedef {{play: Move, better: [Move, string] | null}} ReviewedMove
 * @typedef {{entry: HistoryEntry, rules: Rules, start: number[], moves: ReviewedMove[], next: number | null}} Review
 * @typedef {{turn: number, play: Move, last: boolean, clocks: number[] | null}} Moved
 */

/**
 * One message from the server: exactly one key is present.
 * @typedef {object} Incoming
 * @property {{server: ServerInfo, secret: string}} [Welcome]
 * @property {object} [Incompatible]
 * @property {{name: string}} [Identified]
 * @property {true} [Ping]
 * @property {{reason: string, text: string}} [Closing]
 * @property {{reason: string, text: string}} [Refused]
 * @property {object} [AskStart]
 * @property {{token: string | null, code: string | null, rules: Rules}} [Waiting]
 * @property {Snapshot} [Snapshot]
 * @property {Moved} [Moved]
 * @property {{outcome: Outcome, score: number[]}} [Ended]
 * @property {true} [Cancelled]
 * @property {{side: Side, presence: Presence}} [Presence]
 * @property {true} [RematchOffered]
 * @property {{side: Side, text: string}} [Chat]
 * @property {{paused: boolean}} [Paused]
 * @property {Solution} [Solution]
 * @property {Lobby} [Lobby]
 * @property {{games: HistoryEntry[]}} [History]
 * @property {Review} [Review]
 * @property {{players: Standing[]}} [Leaderboard]
 */

/**
 * @typedef {Record<string, Record<string, unknown>>} Ask A message with fields.
 * @typedef {Ask | "Pong" | "Hint" | "Leave" | "Lobby"} Outgoing
 */

export {};
