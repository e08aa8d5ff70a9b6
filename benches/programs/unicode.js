// Port of unicode.lsl for Node. Argument: REPEAT.
const CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщыэюя";
const LATIN = [
    "a", "b", "v", "g", "d", "e", "ë", "ž", "z", "i", "j", "k", "l", "m", "n", "o",
    "p", "r", "s", "t", "u", "f", "ch", "c", "č", "š", "šč", "y", "è", "ju", "ja",
];
const GREETING = "добро пожаловать в наш магазин ★ сегодня скидки на шляпы, плащи и ёлочные игрушки → второй этаж ♥ ";

/**
 * @param {string} text
 * @returns {string}
 */
function transliterate(text) {
    let result = "";
    for (const char of text) {
        const at = CYRILLIC.indexOf(char);
        result += at === -1 ? char : LATIN[at];
    }
    return result;
}

const repeat = Number(process.argv[2]);
let sign = GREETING, sum = 0;
for (let r = 0; r < repeat; ++r) {
    sign = sign.slice(1) + sign[0];
    const shown = transliterate(sign.slice(0, 48));
    sum = (sum * 31 + shown.length + shown.indexOf("š")) | 0;
}
console.log(`unicode ${sum}`);
