// Whatever breaks, each move is saved once, with its true time.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { listen } from "./hosts.js";
import { DESKTOP, launch, Player } from "./player.js";
import { Lab } from "./program.js";

const browser = await launch();
after(() => browser.close());

/**
 * A study of one block, and its server.
 * @param {import("node:test").TestContext} context
 * @param {string} block
 */
async function open(context, block) {
  const lab = new Lab();
  lab.makeStudy(`computer_seconds = 0.1\nreturn_url = "http://127.0.0.1:9/"\n[[block]]\npage = []\n${block}`);
  const host = { server: await lab.serve() };
  const page = await (await browser.newContext(DESKTOP)).newPage();
  context.after(() => Promise.all([host.server.kill(), page.context().close()]));
  const records = () => lab.lines("study/data").map((line) => JSON.parse(line));
  return { lab, host, page, records, url: `${host.server.url}?participant=p1`, player: new Player(page, "mouse") };
}

/** @param {import("./player.js").Sight} sight */
const isTurn = (sight) => sight.style === "play turn";

test("reloads, dropped connections and a killed server lose and double no move", async (context) => {
  const { lab, host, page, url, player } = await open(context, 'kind = "games"\ngames = 4\nlevel = 6');
  let requests = 0;
  await page.route("**/records", async (route) => {
    // One in seven is saved but its answer is lost, and one never arrives.
    if (++requests % 7 === 3) await route.fetch().catch(() => {});
    await ([3, 6].includes(requests % 7) ? route.abort() : route.continue()).catch(() => {});
  });
  await page.goto(url);

  let [turns, reloads, kills, isDown] = [0, 0, 0, false];
  await player.play(async (sight) => {
    if (!isTurn(sight)) return;
    turns++;
    if (turns % 5 === 2) {
      await host.server.kill();
      [kills, isDown] = [kills + 1, true];
    } else if (turns % 5 === 4) {
      [host.server, isDown] = [await lab.serve(host.server.url.port), false];
    }
    if (isDown || turns % 2 === 0) return;
    await page.reload();
    reloads++;
    assert.equal((await player.look())?.marks, sight.marks);
  });
  if (isDown) host.server = await lab.serve(host.server.url.port);
  await page.getByRole("link").waitFor({ timeout: 120_000 });

  assert.deepEqual(
    lab.trials("study/data").map((row) => `${row.board} ${row.move}`),
    player.moves,
  );
  assert.match(lab.planfit("check", "study/data").stdout, /No problems found/);
  const lines = lab.lines("study/data");
  const copies = lines.length - new Set(lines).size;
  assert.ok(copies > 0 && kills > 1 && reloads > 1);
  context.diagnostic(`${player.moves.length} moves, ${reloads} reloads, ${kills} kills, ${copies} records came twice`);
});

test("without a server the end offers a download, and the next participant's page sends the rest", async (context) => {
  const { lab, host, page, url, player } = await open(context, 'kind = "positions"\ncount = 2');
  await page.goto(url);
  await host.server.kill();
  await player.play();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download my").click()]);
  await download.saveAs(lab.path("kept.jsonl"));
  assert.equal(await page.getByRole("link").count(), 0);
  assert.equal(lab.trials("kept.jsonl").length, 2);

  await page.close();
  host.server = await lab.serve(host.server.url.port);
  const next = await page.context().newPage();
  await next.goto(host.server.url.href);
  for (const id of ["NA", " p2 "]) {
    await next.getByRole("textbox").fill(id);
    await next.keyboard.press("Enter");
  }
  await next.locator(".turn").waitFor();
  await new Player(next, "mouse").play();
  await next.getByRole("link").waitFor();
  const people = lab.trials("study/data").map((row) => row.participant);
  assert.deepEqual(people, ["p1", "p1", "p2", "p2"]);
  assert.deepEqual(lab.trials("study/data", "kept.jsonl"), lab.trials("study/data"));
});

test("from the disk, the researcher can download a run that was broken off", async (context) => {
  const { lab, page, player } = await open(context, 'kind = "positions"');
  const url = pathToFileURL(lab.path("study/index.html"));
  await page.goto(`${url}?participant=p1`);
  await player.play(() => player.moves.length === 2);
  await page.locator(".turn").waitFor();
  await page.locator(".open").first().dispatchEvent("click", { detail: 2 });
  await page.goto(`${url}?download`);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download my").click()]);
  await download.saveAs(lab.path("kept.jsonl"));
  assert.equal(lab.trials("kept.jsonl").length, 2);
});

test("a host that answers 200 to everything has saved nothing", async (context) => {
  const { lab, page, player } = await open(context, 'kind = "positions"\ncount = 1');
  const url = await listen((_, response) => response.end(readFileSync(lab.path("study/index.html"))));
  await page.goto(`${url}?participant=p1`);
  await player.play();
  await page.getByText("Download my").waitFor();
  assert.equal(await page.getByRole("link").count(), 0);
});

test("a browser that stores nothing still sends everything", async (context) => {
  const { lab, page, url, player } = await open(context, 'kind = "positions"\ncount = 2');
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage"]) {
      Object.defineProperty(window, name, { get: () => JSON.parse("refused") });
    }
  });
  await page.goto(url);
  await player.play();
  await page.getByRole("link").waitFor();
  assert.equal(lab.trials("study/data").length, 2);
});

test("of two windows, only the later one goes on", async (context) => {
  const { lab, page, url, player } = await open(context, 'kind = "positions"\ncount = 2');
  await page.goto(url);
  const sight = await player.play(isTurn);
  const later = new Player(await page.context().newPage(), "mouse");
  await later.page.goto(url);
  await later.play();
  await later.page.getByRole("link").waitFor();
  await page.locator(".open").first().dispatchEvent("click");
  await page.getByText("Continue here").click();
  await page.getByRole("link").waitFor();
  assert.equal(later.sights[0]?.marks, sight?.marks);
  assert.deepEqual(
    lab.trials("study/data").map((row) => `${row.board} ${row.move}`),
    later.moves,
  );
});

test("a reload keeps the clock, and leaves the time of that move blank", async (context) => {
  const { lab, page, url, player, records } = await open(
    context,
    'kind = "positions"\ncount = 2\nseconds_per_move = 99',
  );
  await page.goto(url);
  await player.play(isTurn);
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await pause(1100);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await pause(1000);
  await page.reload();
  await player.play();
  await page.getByRole("link").waitFor();
  assert.ok(Number.parseInt(player.sights[2]?.timer ?? "", 10) <= 97, player.sights[2]?.timer);
  const move = records().find((record) => record.event === "move");
  assert.ok(move.rt_ms >= 2100 && move.away_ms >= 1099 && move.reloads === 1, JSON.stringify(move));
  assert.deepEqual(
    lab.trials("study/data").map((row) => row.rt_ms === ""),
    [true, false],
  );
});

test("a known delay is recorded within 20 ms, and a click out of turn does nothing", async (context) => {
  const { page, url, records } = await open(context, 'kind = "games"\ngames = 9');
  await page.goto(url);
  await page.locator(".turn").waitFor();
  const delays = await page.locator("main").evaluate(async (main) => {
    const taken = [];
    /** @type {(selector: string) => void} */
    const click = (selector) => /** @type {HTMLElement | null} */ (main.querySelector(selector))?.click();
    for (const wanted of [20, 50, 120, 250, 400, 640, 900]) {
      do {
        await new Promise(requestAnimationFrame);
        click(main.matches(".over") ? ".primary" : ".reply .square:empty");
      } while (!main.matches(".turn"));
      const shown = performance.now();
      await new Promise((resume) => setTimeout(resume, wanted));
      taken.push(performance.now() - shown);
      click(".open");
      while (main.matches(".turn")) await new Promise(requestAnimationFrame);
    }
    return taken;
  });
  const moves = () => records().filter((record) => record.event === "move");
  while (moves().length < delays.length) await pause(50);
  // The first turn was on screen before the script began. A busy machine may spoil one more.
  const errors = moves().map((move, at) => Math.abs(move.rt_ms - (delays[at] ?? Number.NaN)));
  const sorted = errors.slice(1).sort((a, b) => a - b);
  context.diagnostic(`errors in ms: ${sorted.map((error) => error.toFixed(1))}`);
  assert.ok(sorted.length === 6 && sorted.slice(0, -1).every((error) => error < 20));
});
