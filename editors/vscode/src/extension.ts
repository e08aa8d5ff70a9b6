import type * as vscode from "vscode";
import { registerDebugger } from "./debugger.js";
import { registerTests } from "./explorer.js";
import { LanguageServer } from "./server.js";

let server: LanguageServer | undefined;

export function activate(context: vscode.ExtensionContext): void {
    registerDebugger(context);
    registerTests(context);
    server = new LanguageServer(context);
}

export async function deactivate(): Promise<void> {
    await server?.stop();
}
