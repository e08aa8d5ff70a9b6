import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const manifest = JSON.parse(readFileSync("package.json", "utf8")) as { contributes: { grammars: { scopeName: string; path: string }[] } };
await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar(scope) {
        const path = manifest.contributes.grammars.find(({ scopeName }) => scopeName === scope)?.path;
        return Promise.resolve(path ? textmate.parseRawGrammar(readFileSync(path, "utf8"), path) : null);
    },
});

/** Gives each piece that has a colour as `text → scope`, without the language's name. */
async function colourer(language: string): Promise<(text: string) => string[]> {
    const grammar = await registry.loadGrammar(`source.${language}`);
    assert.ok(grammar);
    return (text) => {
        let state = textmate.INITIAL;
        return text.split("\n").flatMap((line) => {
            const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
            state = ruleStack;
            return tokens.flatMap(({ startIndex, endIndex, scopes }) =>
                scopes.slice(1).slice(-1).map((scope) => `${line.slice(startIndex, endIndex)} → ${scope.replace(`.${language}`, "")}`),
            );
        });
    };
}

const lsl = await colourer("lsl");
const scene = await colourer("lslvm-scene");

test("library names are told by their shape", () => {
    assert.deepEqual(lsl("llNotYetMade(NEW_FLAG, llama, Mixed, keys2); own()"), [
        "llNotYetMade → support.function",
        "NEW_FLAG → support.constant",
        "llama → variable.other",
        "Mixed → variable.other",
        "keys2 → variable.other",
        "own → entity.name.function",
    ]);
});

test("LSL's keywords, states, labels and numbers", () => {
    assert.deepEqual(lsl("if ((key)0x1F + 1.5e-3f) state open; @top; jump top;"), [
        "if → keyword.control",
        "key → storage.type",
        "0x1F → constant.numeric",
        "+ → keyword.operator",
        "1.5e-3f → constant.numeric",
        "state → keyword.control",
        "open → entity.name.type.state",
        "@top → entity.name.label",
        "jump → keyword.control",
        "top → entity.name.label",
    ]);
});

test("LSL's strings and comments span lines and hide each other", () => {
    assert.deepEqual(lsl('"a\\"//\n#if" /* "\nif */ // "\ndo'), [
        '" → string.quoted.double',
        "a → string.quoted.double",
        '\\" → constant.character.escape',
        "// → string.quoted.double",
        "#if → string.quoted.double",
        '" → string.quoted.double',
        "/* → comment.block",
        ' " → comment.block',
        "if  → comment.block",
        "*/ → comment.block",
        '// " → comment.line.double-slash',
        "do → keyword.control",
    ]);
});

test("preprocessor lines", () => {
    assert.deepEqual(lsl('#include <a/b.lslh>\n  # define twice \\\n2\n#error odd "\n#endif\n#iffy'), [
        "#include → keyword.control.directive",
        "<a/b.lslh> → string.quoted.other.include",
        "# define → keyword.control.directive",
        "twice → entity.name.function.preprocessor",
        "\\ → constant.character.escape.line-continuation",
        "2 → constant.numeric",
        "#error → keyword.control.directive",
        ' odd " → string.unquoted',
        "#endif → keyword.control.directive",
        "iffy → variable.other",
    ]);
});

test("a scene's keywords and values", () => {
    assert.deepEqual(scene("  expect door2 PRIM_SIZE is <0.5, ${y}> within 1m30s # why"), [
        "expect → keyword.control",
        "PRIM_SIZE → support.constant",
        "is → keyword.other",
        "0.5 → constant.numeric",
        "${y} → variable.other",
        "within → keyword.other",
        "1m30s → constant.numeric",
        "# why → comment.line.number-sign",
    ]);
});

test("a verb makes a name of the keyword before it", () => {
    assert.deepEqual(scene("test touches end\nend"), ["touches → support.function", "end → keyword.control"]);
});

test("a scene's quotes hold variables, and end with the line", () => {
    assert.deepEqual(scene('“#${a}\\${b}”\n"open\nwait'), [
        "“ → string.quoted.double",
        "# → string.quoted.double",
        "${a} → variable.other",
        "\\${ → constant.character.escape",
        "b} → string.quoted.double",
        "” → string.quoted.double",
        '" → string.quoted.double',
        "open → string.quoted.double",
        "wait → keyword.control",
    ]);
});

test("the first or second word of every sample's line has a colour", () => {
    const files = readdirSync("../../samples", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".scene"));
    const lines = files.flatMap((file) => readFileSync(`../../samples/${file}`, "utf8").split("\n")).filter((line) => /^\s*[a-z]/.test(line));
    assert.notEqual(lines.length, 0);
    const isPlain = (line: string) => !line.trim().split(/\s+/, 2).some((word) => scene(line)[0]?.startsWith(`${word} → `));
    assert.deepEqual(lines.filter(isPlain), []);
});
