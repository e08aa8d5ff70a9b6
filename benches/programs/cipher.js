// Port of cipher.lsl for Node. Argument: REPEAT.
const ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ";
const MESSAGE = "Meet me at the old lighthouse at 9, and bring the key to box 42. Tell nobody: the Harbour Master is listening!";

/**
 * @param {string} text
 * @param {string} password
 * @param {number} direction
 * @returns {string}
 */
function shift(text, password, direction) {
    const size = ALPHABET.length;
    let result = "";
    for (let i = 0; i < text.length; ++i) {
        const at = ALPHABET.indexOf(text[i]);
        if (at === -1) result += text[i];
        else result += ALPHABET[(at + size + direction * ALPHABET.indexOf(password[i % password.length])) % size];
    }
    return result;
}

const repeat = Number(process.argv[2]);
let sum = 0;
for (let r = 0; r < repeat; ++r) {
    const password = `Gull${r}`;
    const secret = shift(MESSAGE, password, 1);
    if (shift(secret, password, -1) === MESSAGE) sum = (sum * 31 + secret.charCodeAt(r % 100)) | 0;
}
console.log(`cipher ${sum}`);
