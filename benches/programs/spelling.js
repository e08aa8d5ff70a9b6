// Port of spelling.lsl for Node. Argument: REPEAT.
const WORDS = ["teleport", "inventory", "animation", "landmark", "notecard", "attachment", "gesture", "texture"];

/**
 * @param {string} a
 * @param {string} b
 * @returns {number}
 */
function distance(a, b) {
    /** @type {number[]} */
    const row = [];
    for (let j = 0; j <= b.length; ++j) row.push(j);
    for (let i = 0; i < a.length; ++i) {
        let diagonal = row[0];
        row[0] = i + 1;
        for (let j = 1; j <= b.length; ++j) {
            const above = row[j];
            row[j] = Math.min(a[i] === b[j - 1] ? diagonal : diagonal + 1, above + 1, row[j - 1] + 1);
            diagonal = above;
        }
    }
    return row[b.length];
}

const repeat = Number(process.argv[2]);
let sum = 0;
for (let r = 0; r < repeat; ++r) {
    const word = WORDS[r % 8];
    const short = word.slice(0, r % 7) + word.slice(r % 7 + 1);
    const typed = `${short.slice(0, r % 5)}e${short.slice(r % 5)}`;
    for (const known of WORDS) sum = (sum * 31 + distance(typed, known)) | 0;
}
console.log(`spelling ${sum}`);
