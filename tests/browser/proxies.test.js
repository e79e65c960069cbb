// The manual's own settings, in the real Caddy and nginx.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { PHONE, World, button, launchBrowser, piles, playToWin, press } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const manual = readFileSync(join(import.meta.dirname, "../../docs/owner/running.md"), "utf8");
const block = (language, start = "") => new RegExp(`\`\`\`${language}\n(${start}[^\`]*)\`\`\``).exec(manual)[1];
const TRUSTING = { ...PHONE, ignoreHTTPSErrors: true };

const PROXIES = {
  caddy(world, port, { certificate, key }, edit) {
    const site = edit(block("caddyfile")).replace(
      "example.org {",
      `https://127.0.0.1:${port} {\n bind 127.0.0.1\n tls ${certificate} ${key}`,
    );
    writeFileSync(
      world.path("Caddyfile"),
      `{\n admin off\n auto_https off\n}\n${site.replaceAll("127.0.0.1:6460", world.address)}`,
    );
    world.tool("caddy", "run", "--config", world.path("Caddyfile"));
  },
  nginx(world, port, { certificate, key }, edit) {
    const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
      .map((name) => `${name}_temp_path ${world.path(name)};`)
      .join(" ");
    const site = `listen 127.0.0.1:${port} ssl; ssl_certificate ${certificate}; ssl_certificate_key ${key}; ${edit(block("nginx")).replace("127.0.0.1:6460", world.address)}`;
    writeFileSync(
      world.path("nginx.conf"),
      `daemon off; master_process off; pid ${world.path("pid")}; events {} http { access_log off; ${folders} server { ${site} } }`,
    );
    world.tool("nginx", "-e", "stderr", "-c", world.path("nginx.conf"));
  },
};

/** A server with the manual's flags, or only those that `keep` lets through, behind a proxy. */
async function behind(t, proxy, { edit = (text) => text, keep = () => true } = {}) {
  const spare = createServer().listen(0, "127.0.0.1");
  await once(spare, "listening");
  const { port } = spare.address();
  const flags = block("sh", "nim-server --no-announce")
    .replace("example.org", `127.0.0.1:${port}`)
    .trim()
    .split(/ (?=--)/)
    .slice(1);
  const world = await World.create(t, browser, ...flags.filter(keep).flatMap((flag) => flag.split(" ")));
  const [certificate, key] = [world.path("certificate.pem"), world.path("key.pem")];
  execFileSync(
    "openssl",
    [
      "req",
      "-x509",
      "-newkey",
      "rsa:2048",
      "-nodes",
      "-subj",
      "/CN=nim",
      "-addext",
      "subjectAltName=IP:127.0.0.1",
      "-keyout",
      key,
      "-out",
      certificate,
    ],
    { stdio: "ignore" },
  );
  await once(spare.close(), "close");
  PROXIES[proxy](world, port, { certificate, key }, edit);
  // Neither proxy says when it listens.
  for (let tries = 0; !(await answers(port)); tries++)
    await pause(tries < 600 ? 50 : assert.fail(`${proxy} does not start`));
  return Object.assign(world, { origin: `https://127.0.0.1:${port}` });
}

function answers(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

const SETUPS = [
  ["caddy", "as in the manual", (text) => text],
  [
    "caddy",
    "taking the sub-path off",
    (text) => text.replace(/reverse_proxy \S+ (\S+)/, "handle_path /nim/* {\n reverse_proxy $1\n }"),
  ],
  ["nginx", "as in the manual", (text) => text],
  [
    "nginx",
    "taking the sub-path off, with a Host that has no port",
    (text) => text.replace("/nim/ {", "/nim/ { proxy_set_header Host $host;").replace("6460;", "6460/;"),
  ],
  ["nginx", "doubling a slash", (text) => text.replace("/nim/ {", "/nim {").replace("6460;", "6460/;")],
];

for (const [proxy, how, edit] of SETUPS) {
  test(`a browser plays a terminal through ${proxy} ${how}`, async (t) => {
    const world = await behind(t, proxy, { edit });
    await world.server.waitFor(new RegExp(`${world.origin}/nim/\n`));
    const host = world.client("Ana", "host", "--piles", "3", "--take", "any", "--last", "wins", "--first", "opponent");
    const [link] = await host.waitFor(/https:\S+\/join\/\w+/);
    assert.ok(link.startsWith(`${world.origin}/nim/join/`), link);

    const page = await world.page(link.slice(world.origin.length), TRUSTING);
    await page.reload();
    await page.locator("#board button").first().waitFor();
    assert.deepEqual(await piles(page), [3]);
    await playToWin(page);
    await host.waitFor(/Guest wins/);
    await page.goBack();
    await page.waitForURL(`${world.origin}/nim/`);
    await button(page, "Tournaments").waitFor();
    for (const href of await page.locator("a").evaluateAll((all) => all.map((one) => one.href)))
      assert.ok(href.startsWith(`${world.origin}/nim/`), href);
    await page
      .locator("img")
      .first()
      .evaluate((logo) => logo.decode());
    await press(page, "Tournaments");
    await page.waitForURL(`${world.origin}/nim/tournament`);
  });
}

test("the server's own address still works beside a public one", async (t) => {
  const world = await World.create(t, browser, "--public-url", "https://example.org/nim/");
  const page = await world.page("/host", PHONE);
  await page
    .getByText(/example\.org\/nim\/join\/\w+/)
    .first()
    .waitFor({ state: "attached" });
});

const MISTAKES = [
  [
    "a Host that the server cannot know",
    { edit: (text) => text.replace("/nim/ {", "/ {"), keep: (flag) => !flag.includes("public-url") },
    "/",
    /start nim-server with --public-url/,
  ],
  ["no Upgrade header", { edit: (text) => text.replace(/.*Upgrade.*/, "") }, "/nim/", /pass on the Upgrade/],
];

for (const [mistake, setup, path, advice] of MISTAKES) {
  test(`with ${mistake}, the page and the log say why`, async (t) => {
    const world = await behind(t, "nginx", setup);
    const page = await browser.newPage(TRUSTING);
    t.after(() => page.close());
    await page.goto(world.origin + path);
    await page.getByText(advice).first().waitFor();
    await world.server.waitFor(advice);
  });
}

test("a sub-path that the server was not told of says so", async (t) => {
  const world = await behind(t, "nginx", { keep: (flag) => !flag.includes("public-url") });
  const page = await browser.newPage(TRUSTING);
  t.after(() => page.close());
  await page.goto(`${world.origin}/nim/`);
  await page.getByText("needs --public-url").waitFor();
});
