import { basename } from "node:path";
import * as vscode from "vscode";
import { command, messageOf } from "./command.js";
import { debugScene } from "./debugger.js";
import { decode, findTests, play, type Result } from "./scenes.js";

const SCENES = "**/*.[sS][cC][eE][nN][eE]";

/** A whole scene, or one of its tests. */
interface Job {
    uri: vscode.Uri;
    scene: vscode.TestItem;
    test?: vscode.TestItem;
}

export function registerTests(context: vscode.ExtensionContext): void {
    const controller = vscode.tests.createTestController("lslvm", "lslvm scenes");
    const explorer = new Explorer(controller);
    controller.resolveHandler = controller.refreshHandler = () => explorer.findScenes();
    controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, (request, token) => explorer.run(request, token), true);
    controller.createRunProfile("Debug", vscode.TestRunProfileKind.Debug, (request, token) => explorer.debug(request, token), true);

    const watcher = vscode.workspace.createFileSystemWatcher(SCENES);
    context.subscriptions.push(
        controller,
        watcher,
        watcher.onDidCreate((uri) => explorer.read(uri)),
        watcher.onDidChange((uri) => explorer.read(uri)),
        watcher.onDidDelete((uri) => {
            controller.items.delete(uri.toString());
        }),
        vscode.workspace.onDidChangeWorkspaceFolders(() => explorer.findScenes()),
    );
    void explorer.findScenes();
}

/** A scene's id is its URI, and a test's is its name. */
class Explorer {
    constructor(private readonly controller: vscode.TestController) {}

    async findScenes(): Promise<void> {
        const uris = await vscode.workspace.findFiles(SCENES);
        const found = new Set(uris.map(String));
        for (const [id] of [...this.controller.items]) {
            if (!found.has(id)) this.controller.items.delete(id);
        }
        await Promise.all(uris.map((uri) => this.read(uri)));
    }

    async read(uri: vscode.Uri): Promise<void> {
        const path = vscode.workspace.asRelativePath(uri, false);
        // `lslvm test` does not look in hidden folders either.
        if (/(^|\/)\./.test(path)) return;
        const scene = this.controller.items.get(uri.toString()) ?? this.controller.createTestItem(uri.toString(), basename(path), uri);
        scene.description = vscode.workspace.asRelativePath(uri);
        this.controller.items.add(scene);
        try {
            // Opening it as a document would have the language server check every scene.
            const tests = findTests(decode(await vscode.workspace.fs.readFile(uri)));
            const items = new Map<string, vscode.TestItem>();
            for (const { name, line } of tests) {
                const item = this.testOf(scene, name);
                item.range = new vscode.Range(line, 0, line, 0);
                items.set(name, item);
            }
            scene.children.replace([...items.values()]);
            scene.error = undefined;
        } catch (error) {
            scene.error = messageOf(error);
        }
    }

    async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
        const run = this.controller.createTestRun(request);
        const abort = new AbortController();
        const listeners = [token, run.token].map((each) =>
            each.onCancellationRequested(() => {
                abort.abort();
            }),
        );
        try {
            const jobs = this.jobsOf(request);
            for (const job of jobs) run.enqueued(job.test ?? job.scene);
            for (const job of jobs) {
                if (!abort.signal.aborted) await this.runJob(job, run, abort.signal);
            }
        } finally {
            vscode.Disposable.from(...listeners).dispose();
            run.end();
        }
    }

    async debug(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
        const run = this.controller.createTestRun(request);
        try {
            for (const { uri, test } of this.jobsOf(request)) {
                if (!token.isCancellationRequested) await debugScene(uri, test?.id, token);
            }
        } finally {
            run.end();
        }
    }

    private jobsOf({ include, exclude = [] }: vscode.TestRunRequest): Job[] {
        const isWanted = (item: vscode.TestItem) => !exclude.includes(item);
        return (include ?? itemsOf(this.controller.items)).filter(isWanted).flatMap((item): Job[] => {
            const { uri, parent } = item;
            if (!uri) return [];
            if (parent) return [{ uri, scene: parent, test: item }];
            const tests = itemsOf(item.children);
            return tests.every(isWanted) ? [{ uri, scene: item }] : tests.filter(isWanted).map((test) => ({ uri, scene: item, test }));
        });
    }

    private async runJob({ uri, scene, test }: Job, run: vscode.TestRun, signal: AbortSignal): Promise<void> {
        const item = test ?? scene;
        const reported = new Set<vscode.TestItem>();
        const onResult = (result: Result) => {
            const subject = result.test === undefined ? item : this.testOf(scene, result.test);
            reported.add(subject);
            report(run, subject, result);
        };
        run.started(item);
        try {
            write(run, await play(command(), uri.fsPath, { test: test?.id, signal, onResult }));
            if (reported.has(item)) return;
            if (test) throw new Error(`The scene has no test "${test.id}".`);
            // The scene's own lines are sound, and the view shows the worst of its tests in its place.
            run.passed(scene);
        } catch (error) {
            if (signal.aborted) run.skipped(item);
            else run.errored(item, new vscode.TestMessage(messageOf(error)));
        }
    }

    private testOf(scene: vscode.TestItem, name: string): vscode.TestItem {
        const test = scene.children.get(name) ?? this.controller.createTestItem(name, name, scene.uri);
        scene.children.add(test);
        return test;
    }
}

function itemsOf(collection: vscode.TestItemCollection): vscode.TestItem[] {
    return Array.from(collection, ([, item]) => item);
}

function report(run: vscode.TestRun, item: vscode.TestItem, { failure, milliseconds }: Result): void {
    if (!failure) {
        run.passed(item, milliseconds);
        return;
    }
    const message = new vscode.TestMessage(failure.message);
    if (failure.place) {
        const { file, line, column } = failure.place;
        message.location = new vscode.Location(vscode.Uri.file(file), new vscode.Position(line, column));
    }
    run.failed(item, message, milliseconds);
    write(run, `${failure.message}\n\n`);
}

/** The output is a terminal, which needs carriage returns. */
function write(run: vscode.TestRun, text: string): void {
    if (text) run.appendOutput(text.replace(/\r?\n/g, "\r\n"));
}
