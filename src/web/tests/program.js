// The planfit command, in a folder of the test's own.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @param {string} path From this folder. */
export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const PROGRAM = process.env.PLANFIT ?? here("../../../target/debug/planfit");

/** @typedef {Record<string, string | number | boolean | null>} Line A record, or a row of a table. */

export class Lab {
  folder = mkdtempSync(join(tmpdir(), "planfit-"));

  constructor() {
    process.on("exit", () => rmSync(this.folder, { recursive: true, force: true }));
  }

  /** @param {string[]} parts */
  path(...parts) {
    return join(this.folder, ...parts);
  }

  /**
   * It must succeed.
   * @param {string[]} words
   */
  planfit(...words) {
    const { status, stdout, stderr } = spawnSync(PROGRAM, words, { cwd: this.folder, encoding: "utf8" });
    assert.equal(status, 0, `planfit ${words.join(" ")}\n${stdout}${stderr}`);
    return { stdout, stderr };
  }

  /** @param {string} settings */
  makeStudy(settings) {
    writeFileSync(this.path("settings.toml"), settings);
    this.planfit("task", "settings.toml", "--out", "study");
  }

  /** Serves the study on loopback. */
  async serve(port = "0") {
    const server = spawn(PROGRAM, ["task", "serve", "study", "--quiet", "--port", port], { cwd: this.folder });
    const ended = once(server, "exit");
    const [greeting] = await Promise.race([once(server.stdout, "data"), ended]);
    const url = new URL(String(greeting).split(" ")[1] ?? "");
    const kill = () => {
      server.kill("SIGKILL");
      return ended;
    };
    return { url, kill };
  }

  /**
   * Every line of every file, copies too.
   * @param {string} folder
   */
  lines(folder) {
    const files = readdirSync(this.path(folder)).map((file) => readFileSync(this.path(folder, file), "utf8"));
    return files.join("").split("\n").filter(Boolean);
  }

  /**
   * The trials that planfit reads. No cell of the tests holds a comma.
   * @param {string[]} words
   * @returns {Record<string, string | undefined>[]}
   */
  trials(...words) {
    const [header = "", ...rows] = this.planfit("convert", ...words)
      .stdout.trimEnd()
      .split("\n");
    return rows.map((row) => Object.fromEntries(row.split(",").map((cell, at) => [header.split(",")[at], cell])));
  }
}
