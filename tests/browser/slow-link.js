// A loopback TCP proxy that behaves like a slow network. Chromium's own throttling will not do: it adds
// no latency to a WebSocket's messages.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";

const SEGMENT_BYTES = 1460;

/** One direction of the link, which all connections share. */
class Lane {
  bytes = 0;
  /** When the last segment that was sent arrives. */
  lastArrival = 0;
  #freeAt = 0;
  #delivered = Promise.resolve();

  constructor({ bitsPerSecond, roundTripMillis }) {
    this.millisPerByte = 8000 / bitsPerSecond;
    this.delayMillis = roundTripMillis / 2;
  }

  /** Calls `deliver` when `length` bytes, queued behind all the others, would have crossed. */
  carry(length, deliver) {
    this.bytes += length;
    this.#freeAt = Math.max(this.#freeAt, performance.now()) + length * this.millisPerByte;
    const arrival = (this.lastArrival = this.#freeAt + this.delayMillis);
    this.#delivered = this.#delivered.then(() => pauseUntil(arrival)).then(deliver);
  }

  /** Carries all that `from` sends to `to`, and then its end. */
  join(from, to) {
    from.on("data", (chunk) => {
      for (let start = 0; start < chunk.length; start += SEGMENT_BYTES) {
        const segment = chunk.subarray(start, start + SEGMENT_BYTES);
        this.carry(segment.length, () => to.write(segment));
      }
    });
    from.on("end", () => this.carry(0, () => to.end()));
    from.on("error", () => this.carry(0, () => to.destroy()));
  }
}

/** A way to the server at `target` with this speed each way and this round trip. It counts what it carries. */
export class SlowLink {
  #sockets = new Set();
  #listener = createServer({ allowHalfOpen: true, noDelay: true });

  /** Starts listening, at `address`. */
  static async open(target, speed) {
    const link = Object.assign(new SlowLink(), { up: new Lane(speed), down: new Lane(speed) });
    const { hostname: host, port } = new URL(`http://${target}`);
    link.#listener.on("connection", (browser) => {
      const server = connect({ host, port, allowHalfOpen: true, noDelay: true });
      link.#sockets.add(browser).add(server);
      link.down.join(server, browser);
      link.up.join(browser.pause(), server);
      // TCP's own handshake costs a round trip before the first byte may leave.
      link.up.carry(0, () => link.down.carry(0, () => browser.resume()));
    });
    await once(link.#listener.listen(0, "127.0.0.1"), "listening");
    link.address = `127.0.0.1:${link.#listener.address().port}`;
    return link;
  }

  /** Waits until nothing has crossed for `millis`. */
  async quietFor(millis) {
    const quietAt = () => Math.max(this.up.lastArrival, this.down.lastArrival) + millis;
    while (performance.now() < quietAt()) await pauseUntil(quietAt());
  }

  /** Cuts every connection, and stops listening. */
  close() {
    for (const socket of this.#sockets) socket.destroy();
    this.#listener.close();
  }
}

async function pauseUntil(time) {
  if (time > performance.now()) await pause(Math.ceil(time - performance.now()));
}
