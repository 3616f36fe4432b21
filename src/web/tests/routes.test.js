// Scripted players finish every kind of block on each route, and planfit reads what the route saved.
// With SCREENSHOTS=DIR, each different screen is saved there.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { jatosStandIn, jsPsychHost } from "./hosts.js";
import { DESKTOP, launch, PHONE, Player } from "./player.js";
import { here, Lab } from "./program.js";

const MARKUP = "<img src=x onerror=document.title='run'>";
/** @type {{name: string, device: typeof DESKTOP, id: string}[]} */
const PEOPLE = [
  { name: "desktop", device: DESKTOP, id: `${MARKUP}/../1` },
  { name: "phone", device: PHONE, id: "=p2" },
];

const browser = await launch();
after(() => browser.close());

function labWithStudy() {
  const lab = new Lab();
  lab.planfit("task", here("study.toml"), "--out", "study");
  return lab;
}

/**
 * Both people play through, with one reload each. `leave` does what the route needs at the end.
 * @param {string} route
 * @param {string} url
 * @param {import("./player.js").Hand} desktopHand
 * @param {(page: import("./player.js").Page, name: string) => Promise<unknown>} leave
 */
async function takePart(route, url, desktopHand, leave) {
  const players = [];
  for (const { name, device, id } of PEOPLE) {
    const page = await (await browser.newContext(device)).newPage();
    /** @type {string[]} */
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(url).origin) problems.push(request.url());
    });
    await page.goto(`${url}?PROLIFIC_PID=${encodeURIComponent(id)}&STUDY_ID=s1`);
    const player = new Player(page, device === PHONE ? "touch" : desktopHand);
    await player.play(async (sight) => {
      await photograph(page, `${route}-${name}`, sight);
      return sight.status === "Puzzles";
    });
    await page.reload();
    await player.play((sight) => photograph(page, `${route}-${name}`, sight));
    await leave(page, name);

    const { sights } = player;
    for (const status of ["Solved!", "There was a better move.", "The time ran out."]) {
      assert.ok(
        sights.some((sight) => sight.status === status),
        status,
      );
    }
    const wins = sights.filter((sight) => /win[s!]|Solved/.test(sight.status) && sight.style === "play over");
    assert.ok(wins.every((sight) => sight.lines > 0));
    assert.ok(!sights.some((sight) => sight.overflows));
    const practice = sights.filter((sight) => sight.counter.startsWith("Practice"));
    assert.equal(new Set(practice.map((sight) => sight.boardTop)).size, 1, "the board moved");
    assert.deepEqual([problems, await page.locator("img").count()], [[], 0]);
    players.push(player);
    await page.context().close();
  }
  return players;
}

/**
 * @param {import("./player.js").Page} page
 * @param {string} name
 * @param {import("./player.js").Sight} sight
 */
async function photograph(page, name, sight) {
  const screen = [sight.style, sight.status, sight.timer && "timed", sight.wrong || ""].join(" ").trim();
  const path = `${process.env.SCREENSHOTS}/${name}/${screen.replace(/\W+/g, "-")}.png`;
  if (process.env.SCREENSHOTS) await page.screenshot({ path });
}

/**
 * @param {Lab} lab
 * @param {Player[]} players
 * @param {string[]} inputs
 */
function analyse(lab, players, ...inputs) {
  const answers = lab.trials(...inputs, "--keep-practice", "--task-blocks", "games,puzzles,positions,choices");
  assert.deepEqual(
    answers.map((row) => `${row.board} ${row.move || row.choice}`),
    players.flatMap((player) => player.moves),
  );
  const moves = lab.trials(...inputs);
  assert.deepEqual(new Set(moves.map((row) => row.task_block)), new Set(["games", "puzzles", "positions"]));
  assert.deepEqual(
    new Set(moves.map((row) => `${row.participant} ${row.condition}`)),
    new Set([`${MARKUP}/../1 </script>${MARKUP}`, "'=p2 '=1+1"]),
  );
  assert.equal(lab.trials(...inputs, "--task-blocks", "ratings").filter((row) => row.rating === "1").length, 2);
  assert.match(lab.planfit("check", ...inputs).stdout, /No problems found/);

  const out = `of-${inputs[0]?.replace("/", "-")}`;
  lab.planfit("fit", ...inputs, "--model", "horizon", "--effort", "quick", "--out", `${out}/fit`);
  assert.match(lab.planfit("elo", ...inputs, "--out", `${out}/elo`).stdout, /computer-2/);
  for (const command of ["fit", "elo"]) {
    const report = readFileSync(lab.path(out, command, "report.html"), "utf8");
    assert.ok(report.includes("&lt;img") && !report.includes("<img src=x"), command);
  }
  assert.match(lab.planfit("task", "bonus", ...inputs).stdout, /^<img.*,0\.[0-9]5\n'=p2,0\.[0-9]5\n$/);
}

/** @param {import("./player.js").Page} page */
async function assertWayBack(page) {
  const id = new URL(page.url()).searchParams.get("PROLIFIC_PID");
  const address = await page.getByRole("link", { name: "Complete the study" }).getAttribute("href");
  assert.equal(new URL(address ?? "").searchParams.get("id"), id);
  assert.equal(await page.getByText(`Fertig, schöne Grüße! ${MARKUP}</script>`, { exact: true }).count(), 1);
}

test("from the disk", async () => {
  const lab = labWithStudy();
  const players = await takePart(
    "disk",
    pathToFileURL(lab.path("study/index.html")).href,
    "mouse",
    async (page, name) => {
      assert.equal(await page.getByRole("link").count(), 0);
      const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download my").click()]);
      await download.saveAs(lab.path("downloads", `${name}.jsonl`));
      await assertWayBack(page);
    },
  );
  analyse(lab, players, "downloads");
});

test("through our server, with the keyboard", async (context) => {
  const lab = labWithStudy();
  const server = await lab.serve();
  context.after(server.kill);
  analyse(lab, await takePart("server", server.url.href, "keyboard", assertWayBack), "study/data");
});

test("in a stand-in for JATOS", async () => {
  const lab = labWithStudy();
  const host = await jatosStandIn(lab);
  const players = await takePart("jatos", host.url, "mouse", async (page) => {
    await assertWayBack(page);
    await page.waitForFunction(() => performance.getEntriesByName(`${location.origin}/end`).length > 0);
  });
  assert.deepEqual([host.counts.results, host.counts.ended], [4, 2]);
  host.exportResults();
  analyse(lab, players, "results.zip");
  assert.deepEqual(lab.trials("export"), lab.trials("results.zip"));
});

test("in jsPsych", async () => {
  const lab = labWithStudy();
  const url = await jsPsychHost(lab);
  /** @type {(page: import("./player.js").Page, name: string) => Promise<void>} */
  const keepData = async (page, name) => {
    writeFileSync(lab.path(`${name}.csv`), await page.evaluate("jsPsych.data.get().csv()"));
    writeFileSync(lab.path(`${name}.json`), await page.evaluate("jsPsych.data.get().json(true)"));
    assert.match(await page.evaluate("sent"), /"event":"end"}\n$/);
  };
  analyse(lab, await takePart("jspsych", url, "mouse", keepData), "desktop.csv", "phone.json");
  assert.deepEqual(lab.trials("desktop.json", "phone.csv"), lab.trials("desktop.csv", "phone.json"));

  const page = await browser.newPage();
  await page.goto(`${url}#simulate`);
  await page.waitForSelector("#timeline-over", { state: "attached" });
  await page.evaluate("jsPsych.data.get().csv()").then((csv) => writeFileSync(lab.path("simulated.csv"), String(csv)));
  assert.ok(lab.trials("simulated.csv").length > 5);
  assert.match(lab.planfit("check", "simulated.csv", "phone.csv").stderr, /left out 1 simulated run/);
});
