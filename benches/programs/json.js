// Port of json.lsl for Node. Argument: REPEAT.
// Each message is written once and parsed once, where LSL reads the text again for every field.
const PRODUCTS = ["Oak chair", "Lamp", 'Rug "Persia"', "Bookshelf", "Fern"];

/**
 * @typedef {object} Order
 * @property {number} id
 * @property {{ name: string, member: boolean }} buyer
 * @property {{ name: string, price: number, count: number }[]} lines
 * @property {string} status
 * @property {number} [total]
 */

/**
 * @param {number} n
 * @returns {string}
 */
function order(n) {
    const lines = [];
    for (let i = 0; i < 2 + n % 3; ++i) {
        lines.push({ name: PRODUCTS[(n + i) % 5], price: 50 + (n * i) % 400, count: i + 1 });
    }
    return JSON.stringify({ id: n, buyer: { name: `Resident ${n % 100}`, member: true }, lines, status: "new" });
}

/**
 * @param {string} text
 * @returns {string}
 */
function settle(text) {
    /** @type {Order} */
    const request = JSON.parse(text);
    let total = 0;
    for (const line of request.lines) total += line.price * line.count;
    if (request.buyer.member) total -= Math.trunc(total / 10);
    request.status = `paid by ${request.buyer.name}`;
    request.total = total;
    return JSON.stringify(request);
}

const repeat = Number(process.argv[2]);
let sum = 0;
for (let r = 0; r < repeat; ++r) {
    const reply = settle(order(r));
    sum = (sum * 31 + reply.length + JSON.parse(reply).total) | 0;
}
console.log(`json ${sum}`);
