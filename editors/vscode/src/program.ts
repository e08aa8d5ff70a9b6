import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/**
 * The full path of a program that is given by its name or its full path. The current folder is never
 * searched, as Windows would do, since it may be a workspace with a program of that name.
 */
export function findProgram(name: string, searchPath: string): string | undefined {
    const places = isAbsolute(name) ? [name] : searchPath.split(delimiter).filter(isAbsolute).map((folder) => join(folder, name));
    const suffix = process.platform === "win32" && !/\.exe$/i.test(name) ? ".exe" : "";
    return places.map((place) => place + suffix).find(isProgram);
}

function isProgram(file: string): boolean {
    try {
        accessSync(file, constants.X_OK);
        return statSync(file).isFile();
    } catch {
        return false;
    }
}
