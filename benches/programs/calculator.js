// Port of calculator.lsl for Node. Argument: REPEAT.
let source = "", at = 0, token = "", width = 0;

/** @type {(char: string) => boolean} */
const isDigit = (char) => char >= "0" && char <= "9";

/** @type {(char: string) => boolean} */
const isLetter = (char) => char >= "a" && char <= "z";

/** @type {() => string} */
const peek = () => (at < source.length ? source[at] : "");

function advance() {
    while (peek() === " ") ++at;
    const start = at, first = peek();
    ++at;
    if (isDigit(first)) {
        while (isDigit(peek())) ++at;
    } else if (isLetter(first)) {
        while (isLetter(peek())) ++at;
    }
    token = source.slice(start, at);
}

/** @returns {number} */
function factor() {
    const first = token;
    advance();
    if (first === "-") return -factor();
    if (first === "(") {
        const value = expression();
        advance();
        return value;
    }
    if (first === "width") return width;
    if (first === "height") return 24;
    return Number(first);
}

/** @returns {number} */
function term() {
    let value = factor();
    while (token === "*") {
        advance();
        value *= factor();
    }
    return value;
}

/** @returns {number} */
function expression() {
    let value = term();
    while (token === "+" || token === "-") {
        const sign = token;
        advance();
        value += sign === "+" ? term() : -term();
    }
    return value;
}

/**
 * @param {string} formula
 * @returns {number}
 */
function evaluate(formula) {
    source = formula;
    at = 0;
    advance();
    return expression();
}

const repeat = Number(process.argv[2]);
let sum = 0;
for (let r = 0; r < repeat; ++r) {
    width = r % 97;
    sum = (sum * 31 + evaluate(`2 * (width + height) - ${r} + -(width * 13 - 250) * (height + 1024)`)) | 0;
}
console.log(`calculator ${sum}`);
