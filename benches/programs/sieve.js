// Port of sieve.lsl for Node. Argument: REPEAT.

/**
 * @param {number} limit
 * @returns {number}
 */
function countPrimes(limit) {
    /** @type {boolean[]} */
    const flags = new Array(limit + 1).fill(true);
    let count = 0;
    for (let i = 2; i < flags.length; ++i) {
        if (flags[i]) {
            ++count;
            for (let multiple = i * i; multiple <= limit; multiple += i) flags[multiple] = false;
        }
    }
    return count;
}

const repeat = Number(process.argv[2]);
let sum = 0;
for (let r = 0; r < repeat; ++r) sum = (sum * 31 + countPrimes(200 + r % 50)) | 0;
console.log(`sieve ${sum}`);
