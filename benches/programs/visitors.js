// Port of visitors.lsl for Node. Argument: REPEAT.
let seed = 31;

/** @type {{ name: string, visits: number, seen: number }[]} */
let visitors = [];

/**
 * @param {number} below
 * @returns {number}
 */
function random(below) {
    seed = (seed * 75 + 74) % 65537;
    return seed % below;
}

/**
 * @param {string} name
 * @param {number} now
 */
function arrive(name, now) {
    const known = visitors.find((visitor) => visitor.name === name);
    if (known) {
        ++known.visits;
        known.seen = now;
    } else {
        visitors.unshift({ name, visits: 1, seen: now });
    }
}

/** @returns {string} */
function board() {
    return visitors.map((visitor) => visitor.name).sort().slice(0, 5).join("\n");
}

const repeat = Number(process.argv[2]);
let now = 0, sum = 0;
for (let r = 0; r < repeat; ++r) {
    for (let i = 0; i < 40; ++i) arrive(`Resident ${random(60)}`, ++now);
    visitors = visitors.filter((visitor) => visitor.seen >= now - 50);
    sum = (sum * 31 + board().length) | 0;
    for (const visitor of visitors) sum = (sum + visitor.visits) | 0;
}
console.log(`visitors ${sum}`);
