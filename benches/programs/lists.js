// Port of lists.lsl for Node. Argument: REPEAT.
const repeat = Number(process.argv[2]);
let seed = 4321, sum = 0;
for (let r = 0; r < repeat; ++r) {
    /** @type {{ score: number, name: string, hits: number }[]} */
    const rows = [];
    for (let i = 0; i < 32; ++i) {
        seed = (seed * 75 + 74) % 65537;
        rows.push({ score: seed * 32 + i, name: `u${i}`, hits: 0 });
    }
    for (let i = 0; i < 48; ++i) {
        seed = (seed * 75 + 74) % 65537;
        const name = `u${seed % 40}`;
        const found = rows.find((row) => row.name === name);
        if (found) ++found.hits;
        else ++sum;
    }
    rows.sort((a, b) => a.score - b.score);
    for (let i = 0; i < 4; ++i) {
        for (const row of rows) sum = (sum * 31 + row.score + row.hits) | 0;
        rows.splice(0, 4);
    }
    sum = (sum + rows[0].name.length) | 0;
}
console.log(`lists ${sum}`);
