// Writes reports with the built command, and opens them in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const COMMAND = resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug/lslvm");
const folder = mkdtempSync(join(tmpdir(), "lslvm-page-"));
const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"],
});
/** @type {string[]} Errors in any page, and whatever one has tried to fetch. */
const faults = [];

after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
    assert.deepEqual(faults, []);
});

/** @type {(name: string, text: string) => string} Gives its path. */
export function scratchFile(name, text) {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
}

/**
 * @param {string[]} words The command's arguments, but for `--report`.
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function openReport(words, options = {}) {
    const report = join(mkdtempSync(join(folder, "report-")), "report.html");
    execFileSync(COMMAND, [...words, "--report", report], { stdio: "pipe" });
    const page = await browser.newPage({ viewport: { width: 640, height: 900 }, ...options });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()));
    await page.goto(pathToFileURL(report).href);
    return page;
}

/** @type {(page: import("playwright-core").Page, seconds: number) => Promise<void>} */
export const seek = (page, seconds) => page.getByRole("slider").fill(String(seconds));

/**
 * Where the canvas is pure red, once it has been drawn: how many pixels, and their middle as shares of it.
 * @param {import("playwright-core").Page} page
 */
export function redPatch(page) {
    return page.evaluate(async () => {
        await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
        const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
        const { width, height } = canvas;
        const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d"));
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, width, height);
        let [count, x, y] = [0, 0, 0];
        for (let i = 0; i < width * height; ++i) {
            if (data[4 * i] < 50 || data[4 * i + 1] + data[4 * i + 2] > 10) continue;
            [count, x, y] = [count + 1, x + (i % width) / width, y + Math.floor(i / width) / height];
        }
        return { count, x: x / count, y: y / count };
    });
}
