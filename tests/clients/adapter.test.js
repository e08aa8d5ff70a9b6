// Debugs a sample with the client that VS Code's own adapters are tested with.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const DOOR = resolve("samples/door/door.lsl");
const LINES = readFileSync(DOOR, "utf8").split("\n");

/** Its own `start` can pass only a script to a runtime. */
class Client extends DebugClient {
    /** @param {import("node:test").TestContext} context */
    constructor(context) {
        super("", "", "lslvm");
        const adapter = spawn("lslvm", ["dap"], { stdio: ["pipe", "pipe", "inherit"] });
        context.after(() => adapter.kill());
        this.defaultTimeout = 30_000;
        this.connect(adapter.stdout, adapter.stdin);
    }
}

test("a scene runs to its end", async (context) => {
    const client = new Client(context);
    const [exited] = await Promise.all([
        client.waitForEvent("exited"),
        client.configurationSequence(),
        client.launch({ program: "samples/door.scene" }),
    ]);
    assert.equal(exited.body.exitCode, 0);
});

test("a breakpoint is hit, and a step is taken back", async (context) => {
    const client = new Client(context);
    const line = LINES.findIndex((text) => text.includes("llDetectedKey")) + 1;
    await client.hitBreakpoint({ program: "samples/door.scene" }, { path: DOOR, line });
    const threadId = (await client.threadsRequest()).body.threads[0].id;
    const frameId = (await client.stackTraceRequest({ threadId })).body.stackFrames[0].id;
    const [locals] = (await client.scopesRequest({ frameId })).body.scopes;
    assert.deepEqual((await client.variablesRequest(locals)).body.variables.map((it) => it.value), ["1"]);
    await Promise.all([client.nextRequest({ threadId }), client.waitForEvent("stopped")]);
    await Promise.all([client.stepBackRequest({ threadId }), client.assertStoppedLocation("step", { path: DOOR, line })]);
    await client.disconnectRequest();
});

test("a launch of nothing is refused with the cause", async (context) => {
    await assert.rejects(new Client(context).launch({ program: "missing.lsl" }), /missing\.lsl/);
});
