// Bundles the extension, and gathers the licences of all that is in the bundle.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.cjs",
    bundle: true,
    external: ["vscode"],
    platform: "node",
    target: "node20",
    minify: true,
    metafile: true,
});

const packages = new Set(Object.keys(metafile.inputs).flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
const licences = ["../..", ...packages].map((folder) => {
    const files = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    if (files.length === 0) throw new Error(`${folder} has no licence`);
    const heading = folder === "../.." ? "lslvm, under either of these licences" : folder.replace(/.*node_modules\//, "");
    return [`==== ${heading} ====`, ...files.map((name) => readFileSync(`${folder}/${name}`, "utf8"))].join("\n\n");
});
writeFileSync("dist/LICENSE.txt", licences.join("\n\n"));
