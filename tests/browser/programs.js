// Runs programs in a throwaway folder, and ends them.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

/** How long anything is waited for. */
export const PATIENCE_MILLIS = 60000;
const POLL_MILLIS = 25;

/** A throwaway home folder, and the programs that run in it. */
export class Home {
  folder = mkdtempSync(join(tmpdir(), "nim-home-"));
  #programs = [];

  /** Writes a file at `path` within the folder. */
  write(path, text) {
    const file = join(this.folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }

  /** Starts `program` with `variables` and little else in its environment. Its output can be waited for. */
  run(program, words, variables = {}) {
    const child = spawn(program, words, {
      env: { PATH: process.env.PATH, HOME: this.folder, TMPDIR: this.folder, ...variables },
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding("utf8").on("data", (text) => (output += text));
    child.on("error", (error) => (output += error.message));
    let isOver = false;
    // Descendants inherit the streams, so "close" waits for them too.
    const closed = new Promise((resolve) => child.on("close", resolve)).then(() => (isOver = true));
    this.#programs.push({ child, closed });
    return {
      async waitFor(pattern) {
        const describe = () => `${pattern} from ${program} in:\n${output}`;
        await until(() => isOver || pattern.test(output), describe);
        return pattern.exec(output) ?? assert.fail(`no ${describe()}`);
      },
    };
  }

  /** Ends every program, and removes the folder. */
  async end() {
    for (const { child } of this.#programs) child.kill();
    await Promise.all(this.#programs.map(({ closed }) => closed));
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Asks `condition` until it gives something truthy, and returns that. `describe` words the failure. */
export async function until(condition, describe) {
  for (const deadline = Date.now() + PATIENCE_MILLIS; Date.now() < deadline; await pause(POLL_MILLIS)) {
    const result = await condition();
    if (result) return result;
  }
  assert.fail(`gave up waiting for ${await describe()}`);
}
