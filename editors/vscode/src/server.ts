import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { command, PATH_SETTING, showCommandError } from "./command.js";

/** Keeps `lslvm lsp` running, from wherever the setting says. */
export class LanguageServer {
    private client: LanguageClient | undefined;
    /** Restarts wait for one another, so that there are never two servers. */
    private restarted: Promise<void> = Promise.resolve();
    private readonly output = vscode.window.createOutputChannel("lslvm", { log: true });
    private readonly files = vscode.workspace.createFileSystemWatcher("**/{lslvm.toml,prim.toml,*.lsl,*.lslp,*.lslh,*.lslo,*.scene}");

    constructor(context: vscode.ExtensionContext) {
        const setting = vscode.workspace.onDidChangeConfiguration((change) => {
            if (change.affectsConfiguration(PATH_SETTING)) this.restart();
        });
        context.subscriptions.push(this.output, this.files, setting);
        this.restart();
    }

    async stop(): Promise<void> {
        const client = this.client;
        this.client = undefined;
        // A server that has died or hangs must not keep the next one from starting.
        await client?.dispose().catch((error: unknown) => {
            this.output.warn("The language server did not stop cleanly.", error);
        });
    }

    private restart(): void {
        this.restarted = this.restarted
            .then(() => this.stop())
            .then(() => this.start())
            .catch((error: unknown) => void showCommandError(error));
    }

    private async start(): Promise<void> {
        this.client = new LanguageClient(
            "lslvm",
            "lslvm",
            // Standard input and output are the default. Naming them would add `--stdio` to the arguments.
            { command: command(), args: ["lsp"] },
            {
                // The server would otherwise show each size twice: as a lens, and as a hint.
                initializationOptions: { sizes: "lenses" },
                documentSelector: ["lsl", "lslvm-scene"].flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
                synchronize: { fileEvents: this.files },
                outputChannel: this.output,
            },
        );
        await this.client.start();
    }
}
