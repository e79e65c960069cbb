// `write` brings server/page/bundle up to date, and `check` fails if it is not.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { bundlePage } from "./bundler.js";

const { files } = await bundlePage();

for (const { name, path, text } of files) {
  // A file that is left alone does not make Cargo build the server again.
  if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
  if (process.argv[2] === "write") {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } else {
    fail(`server/page/bundle/${name} is stale. Run: npm run --prefix tests/browser bundle`);
  }
}

function fail(why) {
  console.error(why);
  process.exitCode = 1;
}
