import * as vscode from "vscode";
import { findProgram } from "./program.js";

export const PATH_SETTING = "lslvm.path";

/** The full path of `lslvm`. If it is missing, the error says what to do. */
export function command(): string {
    const name = vscode.workspace.getConfiguration().get<string>(PATH_SETTING) || "lslvm";
    const program = findProgram(name, process.env.PATH ?? "");
    if (program === undefined) {
        throw new Error(`Cannot find the command "${name}". Put lslvm on the path, or give its full path in the setting ${PATH_SETTING}.`);
    }
    return program;
}

export function messageOf(error: unknown): string {
    return error instanceof Error ? error.message : String(error);
}

export async function showCommandError(error: unknown): Promise<void> {
    if (await vscode.window.showErrorMessage(messageOf(error), "Open Settings")) {
        await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
    }
}
