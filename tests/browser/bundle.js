// `write` brings server/page/bundle up to date, and `check` fails if it is not. Both fail on an import cycle.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { bundlePage } from "./bundler.js";

const { files, imports } = await bundlePage();
const visited = new Set();
refuseCycles("main.js", []);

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

/** Follows the imports of `source`, which was reached through `importers`. */
function refuseCycles(source, importers) {
  const chain = [...importers, source];
  if (importers.includes(source)) fail(`These import each other: ${chain.slice(chain.indexOf(source)).join(" → ")}`);
  if (visited.has(source)) return;
  visited.add(source);
  for (const imported of imports.get(source)) refuseCycles(imported, chain);
}

function fail(why) {
  console.error(why);
  process.exitCode = 1;
}
