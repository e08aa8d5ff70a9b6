// Port of messages.lsl for Node. Argument: REPEAT.
const POSES = ["Sit", "Lounge", "Cross legs", "Lean back", "Nap"];
const SITTER = "a2e76fcd-9360-4f6d-a924-000000000003";
let sum = 0;

/**
 * @param {number} n
 * @returns {string}
 */
function pack(n) {
    const x = (n % 9) * 0.25, y = (n % 7 + 1) * -0.5, z = 1.125;
    const offset = `<${x.toFixed(6)}, ${y.toFixed(6)}, ${z.toFixed(6)}>`;
    const options = [`speed=${n % 4}`, "loop=1", `priority=${n % 6}`].join(", ");
    return ["POSE", n, POSES[n % 5], "", offset, ((n % 16) * 0.125).toFixed(6), SITTER, options].join("|");
}

/**
 * @param {string} message
 * @returns {string}
 */
function relay(message) {
    const fields = message.split("|");
    const [x, y, z] = fields[4].slice(1, -1).split(",").map(Number);
    sum = (sum * 31 + Number(fields[1]) + 8 * (x + y + z + Number(fields[5]))) | 0;
    for (const option of fields[7].split(", ")) {
        const [name, value] = option.split("=");
        if (name !== "loop") sum += Number(value);
    }
    return ["PLAY", ...fields.slice(2, 7)].join("^");
}

const repeat = Number(process.argv[2]);
for (let r = 0; r < repeat; ++r) {
    const reply = relay(pack(r));
    sum = (sum + reply.length) | 0;
}
console.log(`messages ${sum}`);
