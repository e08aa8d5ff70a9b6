// Port of parsing.lsl for Node. Argument: REPEAT.
const COMMANDS = ["move", "rename", "COLOUR", "ping", "score"];

/** @type {string[]} */
let names = [];
let total = 0;

/** @param {string} message */
function handle(message) {
    const parts = message.split("|");
    const command = parts[0].toLowerCase();
    if (command === "move") total += Number(parts[1]) - Number(parts[2]);
    else if (command === "rename") {
        const name = parts[3].trim();
        if (!names.includes(name)) names.push(name);
    } else if (command === "colour") total += parts.slice(1).join(", ").length;
    else if (command === "ping") ++total;
    else total += parts.length;
}

const repeat = Number(process.argv[2]);
for (let r = 0; r < repeat; ++r) {
    names = [];
    for (let i = 0; i < 500; ++i) handle(`${COMMANDS[i % 5]}|${i * r}|${i}| guest ${i % 13}`);
    total += names.length;
}
console.log(`parsing ${total}`);
