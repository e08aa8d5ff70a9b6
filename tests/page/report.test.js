// The report as a reader uses it. A red box falls from 8 m, and after 2 s its script takes memory and speaks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openReport, redPatch, scratchFile, seek } from "./support.js";

const MARKUP = "</script><img src=x onerror=document.title=1>";
scratchFile("box.lsl", `string text; default {
    state_entry() { llSetColor(<1, 0, 0>, ALL_SIDES); llSetStatus(STATUS_PHYSICS, TRUE); llSay(0, "falling"); llSetTimerEvent(2); }
    timer() { llSetTimerEvent(0); text = llGetKey(); text += text; text += text; llOwnerSay("${MARKUP}"); }
}`);
scratchFile("post.lsl", `default { state_entry() { llSay(0, "standing"); } }`);
const SCENE = ["run", scratchFile("a.scene", `region ground 21
avatar ann at <128, 132, 21.95>
object box box.lsl at <128, 128, 29>
object post post.lsl at <128, 124, 21.25>
wait 4s`)];

/** @param {import("playwright-core").Page} page */
const shownSeconds = async (page) => parseFloat(await page.locator(".time").innerText());
/** @param {import("playwright-core").Page} page */
const shownTexts = (page) => page.locator(".timeline tr:visible td:last-child").allInnerTexts();

test("scrubbing moves the scene, the timeline and the charts together", async () => {
    const page = await openReport(SCENE);
    const reading = async () => parseInt((await page.locator(".reading").first().innerText()).replace(",", ""));
    await seek(page, 0.2);
    const [high, before] = [await redPatch(page), await reading()];
    assert.match(await page.locator("[aria-current]").innerText(), /standing/);
    await seek(page, 3);
    assert.ok((await redPatch(page)).y > high.y + 0.3);
    assert.match(await page.locator("[aria-current]").innerText(), /onerror/);
    // Four keys of 36 characters, at two bytes each.
    assert.equal((await reading()) - before, 288);
});

test("it plays at the chosen speed, and pauses", async () => {
    const page = await openReport(SCENE);
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.getByLabel("speed").selectOption("0.25");
    await page.getByRole("button", { name: "Play" }).dispatchEvent("click");
    await page.clock.fastForward(800);
    await page.getByRole("button", { name: "Pause" }).dispatchEvent("click");
    await page.clock.fastForward(800);
    assert.equal(await shownSeconds(page), 0.2);
});

test("a row's time and a chart set the clock", async () => {
    const page = await openReport(SCENE);
    await page.locator("tr.owner_say button").click();
    assert.ok(Math.abs((await shownSeconds(page)) - 2) < 0.05);
    await page.locator(".charts svg").first().click({ position: { x: 2, y: 20 } });
    assert.equal(await shownSeconds(page), 0);
});

test("the camera follows, zooms, orbits and is reset", async () => {
    const page = await openReport(SCENE);
    await seek(page, 3);
    const first = await redPatch(page);
    await page.locator("canvas").hover();
    await page.mouse.down();
    await page.mouse.move(600, 500);
    await page.mouse.up();
    assert.notDeepEqual(await redPatch(page), first);
    await page.getByRole("button", { name: "Reset the view" }).click();
    assert.deepEqual(await redPatch(page), first);

    await page.getByLabel("Follow").selectOption("box");
    const near = await redPatch(page);
    assert.ok(near.count > 20 * first.count && Math.hypot(near.x - 0.5, near.y - 0.5) < 0.05);
    await page.locator("canvas").press("-");
    // A step is four fifths of the size.
    assert.ok(Math.abs((await redPatch(page)).count / near.count - 0.64) < 0.05);
});

test("the canvas has the screen's own pixels, and avatars their names", async () => {
    const page = await openReport(SCENE, { deviceScaleFactor: 2 });
    await redPatch(page);
    const widths = await page.locator("canvas").evaluate((canvas) => [Number(canvas.getAttribute("width")), 2 * canvas.clientWidth]);
    assert.equal(widths[0], widths[1]);
    assert.deepEqual(await page.locator(".name:visible").allInnerTexts(), ["ann"]);
});

test("the timeline is filtered by kind, script and text", async () => {
    const page = await openReport(SCENE);
    await page.getByLabel("kind").selectOption("chat");
    assert.deepEqual(await shownTexts(page), ["box says: falling", "post says: standing"]);
    await page.getByLabel("script").selectOption("post.post");
    assert.deepEqual(await shownTexts(page), ["post says: standing"]);
    await page.getByLabel("script").selectOption("");
    await page.getByLabel("text").fill("FALL");
    assert.deepEqual(await shownTexts(page), ["box says: falling"]);
});

test("a script's text stays text", async () => {
    const page = await openReport(SCENE);
    assert.ok((await shownTexts(page)).some((text) => text.endsWith(MARKUP)));
    assert.equal(await page.locator(".timeline img").count(), 0);
});

test("without scripts it has a still picture and the whole timeline", async () => {
    const page = await openReport(SCENE, { javaScriptEnabled: false });
    assert.deepEqual([await page.locator(".screen img").isVisible(), await page.locator(".transport").isVisible()], [true, false]);
    assert.ok((await shownTexts(page)).includes("post says: standing"));
});

test("each run on a page has a clock of its own", async () => {
    const page = await openReport(["memory", SCENE[1]]);
    await page.getByRole("slider").first().fill("1");
    assert.deepEqual(await page.locator(".time").allInnerTexts(), ["1.00 s", "0.00 s"]);
});
