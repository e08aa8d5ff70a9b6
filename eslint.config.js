import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    { files: ["benches/**"], languageOptions: { globals: globals.node } },
    { files: ["tools/**"], languageOptions: { globals: globals.browser } },
    // Parts of a test run in the page.
    { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
