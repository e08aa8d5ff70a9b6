// Finds a scene's tests and plays them. Nothing here needs VS Code, so Node alone can test it.
import { isUtf8 } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, resolve } from "node:path";
import { createInterface } from "node:readline";

export interface NamedTest {
    name: string;
    /** Counted from 0. */
    line: number;
}

/** The line and the column count from 0. */
export interface Place {
    file: string;
    line: number;
    column: number;
}

export interface Result {
    /** Absent for what is in no named test. */
    test?: string;
    milliseconds: number;
    failure?: { message: string; place?: Place };
}

const TEST_LINE = /^\s*test\s+(?:"((?:\\.|[^\\"])*)"|[“”]((?:\\.|[^\\"”])*)["”]|„((?:\\.|[^\\"“”])*)["“”])(?:\s+#.*|\s*)$/;
const ESCAPES: Partial<Record<string, string>> = { "\\n": "\n", "\\t": "\t", '\\"': '"', "\\\\": "\\", "\\${": "${" };

/** Reads the encodings that the command does. UTF-16 shows in its mark, or in the zero byte of a first ASCII letter. */
export function decode(bytes: Uint8Array): string {
    const [first, second] = bytes;
    if (second === 0 || (first === 0xff && second === 0xfe)) return new TextDecoder("utf-16le").decode(bytes);
    if (first === 0 || (first === 0xfe && second === 0xff)) return new TextDecoder("utf-16be").decode(bytes);
    return new TextDecoder(isUtf8(bytes) ? "utf-8" : "windows-1252").decode(bytes);
}

/** The tests whose names are plain text in quotes. Only playing the scene tells the others' names. */
export function findTests(text: string): NamedTest[] {
    return text.split(/\r\n?|\n/).flatMap((source, line) => {
        const match = TEST_LINE.exec(source);
        const written = match?.[1] ?? match?.[2] ?? match?.[3];
        if (written === undefined || written.replace(/\\./g, " ").includes("${")) return [];
        return [{ name: written.replace(/\\(?:\$\{|.)/g, (escape) => ESCAPES[escape] ?? escape), line }];
    });
}

/** Reads a line of `lslvm test --json`, which ran in `folder`. */
export function readResult(line: string, folder: string): Result {
    const { test, run_s, failure } = JSON.parse(line) as { test?: string; run_s: number; failure: string | null };
    return {
        test,
        milliseconds: run_s * 1000,
        failure: failure === null ? undefined : { message: failure, place: placeOf(failure, folder) },
    };
}

function placeOf(message: string, folder: string): Place | undefined {
    const [, file, line, column] = /^ *--> (.+):(\d+):(\d+)$/m.exec(message) ?? [];
    return file === undefined ? undefined : { file: resolve(folder, file), line: Number(line) - 1, column: Number(column) - 1 };
}

export interface Playing {
    /** Only this named test. */
    test?: string;
    signal?: AbortSignal;
    onResult: (result: Result) => void;
}

/** Plays a scene, and gives the command's warnings. It throws if no result explains why the command failed. */
export async function play(program: string, scene: string, { test, signal, onResult }: Playing): Promise<string> {
    const cwd = dirname(scene);
    const filter = test === undefined ? [] : ["--filter", `: ${test}`];
    const child = spawn(program, ["test", scene, "--json", ...filter], { cwd, signal, stdio: ["ignore", "pipe", "pipe"] });
    let diagnostics = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => (diagnostics += text));

    const readResults = async () => {
        const results = [];
        for await (const line of createInterface(child.stdout)) {
            const result = readResult(line, cwd);
            results.push(result);
            // The filter also lets through each test whose name only starts so.
            if (test === undefined || result.test === undefined || result.test === test) onResult(result);
        }
        return results;
    };
    try {
        const [results] = await Promise.all([readResults(), once(child, "close")]);
        const isExplained = (child.exitCode === 1 || child.exitCode === 2) && results.some((result) => result.failure);
        if (child.exitCode !== 0 && !isExplained) {
            throw new Error(diagnostics.trim() || `lslvm ended with ${String(child.exitCode ?? child.signalCode)}`);
        }
        return diagnostics;
    } finally {
        child.kill();
    }
}
