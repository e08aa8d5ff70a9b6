// Port of heapsort.lsl for Node. Argument: REPEAT.
let seed = 99;

/**
 * @param {number} below
 * @returns {number}
 */
function random(below) {
    seed = (seed * 75 + 74) % 65537;
    return seed % below;
}

/**
 * @param {number[]} items
 * @param {number} a
 * @param {number} b
 */
function swap(items, a, b) {
    const first = items[a];
    items[a] = items[b];
    items[b] = first;
}

/**
 * @param {number[]} items
 * @param {number} root
 * @param {number} end
 */
function siftDown(items, root, end) {
    while (2 * root + 1 < end) {
        let child = 2 * root + 1;
        if (child + 1 < end && items[child] < items[child + 1]) ++child;
        if (items[root] >= items[child]) return;
        swap(items, root, child);
        root = child;
    }
}

/** @param {number[]} items */
function sort(items) {
    for (let i = (items.length >> 1) - 1; i >= 0; --i) siftDown(items, i, items.length);
    for (let i = items.length - 1; i > 0; --i) {
        swap(items, 0, i);
        siftDown(items, 0, i);
    }
}

const repeat = Number(process.argv[2]);
let sum = 0;
for (let r = 0; r < repeat; ++r) {
    const items = [];
    while (items.length < 120) items.push(random(1000));
    sort(items);
    for (const item of items) sum = (sum * 31 + item) | 0;
}
console.log(`heapsort ${sum}`);
