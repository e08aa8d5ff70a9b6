import { randomUUID } from "node:crypto";
import { dirname, resolve } from "node:path";
import * as vscode from "vscode";
import { command } from "./command.js";

interface Launch extends vscode.DebugConfiguration {
    program?: string;
    cwd?: string;
}

export function registerDebugger(context: vscode.ExtensionContext): void {
    context.subscriptions.push(
        vscode.debug.registerDebugConfigurationProvider("lslvm", {
            // F5 with no launch.json gives an empty configuration.
            resolveDebugConfiguration: (_folder, launch) =>
                launch.request
                    ? launch
                    : { ...launch, type: "lslvm", request: "launch", name: "Debug the open file", program: "${file}", stayOpen: true },

            resolveDebugConfigurationWithSubstitutedVariables(folder, launch: Launch) {
                if (!launch.program) throw new Error('The launch configuration needs a "program": a script, an object\'s folder or a scene.');
                return { ...launch, cwd: resolve(folder?.uri.fsPath ?? dirname(launch.program), launch.cwd ?? ".") };
            },
        }),
        vscode.debug.registerDebugAdapterDescriptorFactory("lslvm", {
            createDebugAdapterDescriptor: (session) =>
                new vscode.DebugAdapterExecutable(command(), ["dap"], { cwd: (session.configuration as Launch).cwd }),
        }),
    );
}

/** Debugs a scene, or one of its tests, and waits until that ends. */
export async function debugScene(scene: vscode.Uri, test: string | undefined, token: vscode.CancellationToken): Promise<void> {
    // Starting a session does not say which one it is.
    const launchId = randomUUID();
    const launch = { type: "lslvm", request: "launch", name: test ?? vscode.workspace.asRelativePath(scene), program: scene.fsPath, test, launchId };
    const listeners: vscode.Disposable[] = [];
    const ended = new Promise<void>((end) => {
        listeners.push(
            vscode.debug.onDidStartDebugSession((session) => {
                if (session.configuration.launchId !== launchId) return;
                listeners.push(token.onCancellationRequested(() => vscode.debug.stopDebugging(session)));
            }),
            vscode.debug.onDidTerminateDebugSession((session) => {
                if (session.configuration.launchId === launchId) end();
            }),
        );
    });
    try {
        if (await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(scene), launch)) await ended;
    } finally {
        vscode.Disposable.from(...listeners).dispose();
    }
}
