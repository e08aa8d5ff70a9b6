// Port of strings.lsl for Node. Argument: REPEAT.
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

/**
 * @param {string} text
 * @returns {string}
 */
function reverse(text) {
    let out = "";
    for (let i = text.length - 1; i >= 0; --i) out += text[i];
    return out;
}

const repeat = Number(process.argv[2]);
let seed = 12345, sum = 0;
for (let r = 0; r < repeat; ++r) {
    let text = "";
    for (let i = 0; i < 24; ++i) {
        seed = (seed * 75 + 74) % 65537;
        const from = seed % 20;
        text += `${LETTERS.slice(from, from + 3 + seed % 4)}:${seed};`;
    }
    sum = (sum * 31 + text.length) | 0;
    while (text !== "") {
        const end = text.indexOf(";");
        const field = text.slice(0, end);
        text = text.slice(end + 1);
        const colon = field.indexOf(":");
        const word = reverse(field.slice(0, colon));
        sum = (sum * 31 + Number(field.slice(colon + 1)) + LETTERS.indexOf(word[0])) | 0;
        if (word === "edc") sum = (sum + 1000) | 0;
    }
}
console.log(`strings ${sum}`);
