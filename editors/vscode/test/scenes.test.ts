import assert from "node:assert/strict";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative, resolve } from "node:path";
import { after, test } from "node:test";
import { findProgram } from "../src/program.js";
import { decode, findTests, play, type Result } from "../src/scenes.js";

const built = resolve("../..", process.env.CARGO_TARGET_DIR ?? "target", "debug/lslvm");
const lslvm = findProgram(built, "") ?? assert.fail(`${built} is not built`);

// A shell would split the name, and expand a part of it.
const folder = realpathSync(mkdtempSync(join(tmpdir(), "lslvm $HOME ")));
after(() => {
    rmSync(folder, { recursive: true });
});

function write(name: string, ...lines: string[]): string {
    writeFileSync(join(folder, name), lines.join("\n"));
    return join(folder, name);
}

async function resultsOf(scene: string, test?: string): Promise<Result[]> {
    const results: Result[] = [];
    await play(lslvm, scene, { test, onResult: (result) => results.push(result) });
    return results;
}

const script = write("box.lsl", "default { touch_start(integer n) {", "llSay(0, (string)(1 / n));", "} }");

test("tests are found under the names that the command gives them", async () => {
    const lines = [
        "avatar test",
        '# test "comment"',
        'test says "no test"',
        ...['"plain" # "comment"', '"a \\"b\\" \\\\n \\t \\q # \\${c}"', "“curly”", "„low“", '"“inner”"'].flatMap((name) => [`\ttest ${name}`, "end"]),
    ];
    const found = findTests(lines.join("\r\n"));
    assert.deepEqual(found.map(({ line }) => line), [3, 5, 7, 9, 11]);
    const played = await resultsOf(write("names.scene", ...lines));
    assert.deepEqual(found.map(({ name }) => name), played.map(({ test }) => test));
});

test("a name is the same in each encoding", async () => {
    const text = 'test "café"\nend\n';
    const wide = [text, `\ufeff${text}`].flatMap((each) => [Buffer.from(each, "utf16le"), Buffer.from(each, "utf16le").swap16()]);
    const scene = join(folder, "encoded.scene");
    for (const bytes of [Buffer.from(`\ufeff${text}`), Buffer.from(text, "latin1"), ...wide]) {
        writeFileSync(scene, bytes);
        assert.deepEqual(findTests(decode(bytes)), [{ name: "café", line: 0 }]);
        assert.deepEqual((await resultsOf(scene)).map(({ test }) => test), ["café"]);
    }
});

test("a name with a variable is known only by playing", async () => {
    const lines = ["repeat 2 as n", 'test "case ${n}"', "end", "end"];
    assert.deepEqual(findTests(lines.join("\n")), []);
    assert.deepEqual((await resultsOf(write("loop.scene", ...lines))).map(({ test }) => test), ["case 1", "case 2"]);
});

test("one test is played without those whose names hold its name", async () => {
    const scene = write("one.scene", ...["-a", "-a b", "b -a"].flatMap((name) => [`test "${name}"`, "end"]));
    assert.deepEqual((await resultsOf(scene, "-a")).map(({ test, failure }) => [test, failure]), [["-a", undefined]]);
    await assert.rejects(resultsOf(scene, "absent"), /no test's name/);
});

test("a failure is placed in the scene, the included file or the script", async () => {
    const included = write("more.scene", 'test "included"', "expect box gone", "end");
    const scene = write(
        "fails.scene",
        "object box box.lsl",
        ...['test "own"', '  expect chat "never"', "end"],
        'include "more.scene"',
        ...['test "fault"', "raise box touch_start(0)", "end"],
    );
    const results = await resultsOf(scene);
    assert.deepEqual(results.map(({ failure }) => failure?.place), [
        { file: scene, line: 2, column: 2 },
        { file: included, line: 1, column: 0 },
        { file: script, line: 1, column: 20 },
    ]);
    assert.match(results[0]?.failure?.message ?? "", /expected chat "never"/);
});

test("a mistake in the scene is reported even when one test is asked for", async () => {
    const scene = write("mistake.scene", 'test "a"', "end", "wiat 1s");
    const results = await resultsOf(scene, "a");
    assert.deepEqual(results.map(({ test, failure }) => [test, failure?.place?.line]), [[undefined, 2]]);
});

test("a scene or a command that is missing is an error", async () => {
    await assert.rejects(resultsOf(join(folder, "absent.scene")), /cannot read/);
    await assert.rejects(play(join(folder, "absent"), script, { onResult: () => assert.fail() }), { code: "ENOENT" });
});

test("a run can be cancelled", async () => {
    write("busy.lsl", "default { state_entry() { while (TRUE) llFrand(1); } }");
    const scene = write("long.scene", "object busy busy.lsl", "wait 100h");
    await assert.rejects(play(lslvm, scene, { signal: AbortSignal.timeout(200), onResult: () => assert.fail() }), { name: "AbortError" });
});

test("the command is looked for only in the path's absolute folders", () => {
    assert.equal(findProgram("lslvm", [folder, dirname(lslvm)].join(delimiter)), lslvm);
    assert.equal(findProgram("lslvm", relative(".", dirname(lslvm))), undefined);
    assert.equal(findProgram(script, ""), undefined);
    assert.equal(findProgram(folder, ""), undefined);
});
