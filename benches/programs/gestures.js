// Port of gestures.lsl for Node. Argument: REPEAT.
const FAR = 1000000;
let seed = 5;

/** @typedef {{ x: number, y: number, z: number }} Point */

/**
 * @param {number} below
 * @returns {number}
 */
function random(below) {
    seed = (seed * 75 + 74) % 65537;
    return seed % below;
}

/**
 * @param {number} steps
 * @returns {Point[]}
 */
function randomPath(steps) {
    const path = [];
    let x = 0, y = 0, z = 0;
    while (steps--) {
        x += (random(9) - 4) * 0.25;
        y += (random(9) - 4) * 0.25;
        z += (random(5) - 2) * 0.5;
        path.push({ x, y, z });
    }
    return path;
}

/**
 * @param {Point[]} drawn
 * @param {Point[]} model
 * @returns {number}
 */
function difference(drawn, model) {
    let above = [0];
    for (let j = 0; j < model.length; ++j) above.push(FAR);
    for (const point of drawn) {
        const row = [FAR];
        for (let j = 0; j < model.length; ++j) {
            const other = model[j];
            const x = point.x - other.x, y = point.y - other.y, z = point.z - other.z;
            row.push(x * x + y * y + z * z + Math.min(above[j], above[j + 1], row[j]));
        }
        above = row;
    }
    return above[model.length];
}

const repeat = Number(process.argv[2]);
const model = randomPath(40);
let sum = 0;
for (let r = 0; r < repeat; ++r) sum = (sum * 31 + 16 * difference(randomPath(30 + r % 10), model)) | 0;
console.log(`gestures ${sum}`);
