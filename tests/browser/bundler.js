// Makes the page's one script and one sheet from its sources, in memory.

import { basename, resolve } from "node:path";
import { build } from "esbuild";

/** The oldest browsers that docs/player/browser.md promises. */
const BROWSERS = ["safari15", "ios15", "chrome88", "edge88", "firefox85"];
const BANNER = "/* @generated from server/page, so do not edit: npm run --prefix tests/browser bundle */";

/** The bundle's `files`, and what each of the sources `imports`. */
export async function bundlePage() {
  const { outputFiles, metafile, warnings } = await build({
    absWorkingDir: resolve(import.meta.dirname, "../../server/page"),
    entryPoints: ["main.js", "page.css"],
    outdir: "bundle",
    bundle: true,
    minify: true,
    format: "esm",
    charset: "utf8",
    target: BROWSERS,
    banner: { js: BANNER, css: BANNER },
    metafile: true,
    write: false,
  });
  // What cannot be rewritten for an old browser may be only a warning.
  if (warnings.length > 0) throw new Error("esbuild warned about the page's sources");
  const sources = Object.entries(metafile.inputs);
  return {
    files: outputFiles.map(({ path, text }) => ({ name: basename(path), path, text })),
    imports: new Map(sources.map(([source, { imports }]) => [source, imports.map(({ path }) => path)])),
  };
}
