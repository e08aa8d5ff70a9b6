// Finding the elements that the command has written.

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 */
export function findAll(parent, selector, type) {
    return [...parent.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? [element] : []));
}

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(parent, selector, type) {
    const element = parent.querySelector(selector);
    if (element instanceof type) return element;
    throw new Error(`the page has no ${selector}`);
}
