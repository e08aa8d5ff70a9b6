// Vectors, rotations and the frames that are made of them. Z is up, and lengths are metres.

/** @typedef {number[]} Vector x, y and z. */
/** @typedef {number[]} Frame A position, and then a quaternion's x, y, z and w. */

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vector, b: Vector) => number} */
export const distanceBetween = (a, b) => Math.hypot(...add(a, b, -1));

/**
 * Places a frame that is relative to its parent.
 * @type {(parent: Frame, child: Frame) => Frame}
 */
export function compose(parent, child) {
    const [a, aw, b, bw] = [parent.slice(3), parent[6], child.slice(3), child[6]];
    const turned = add(child, cross(a, add(cross(a, child), child, aw)), 2);
    return [...add(parent, turned), ...add(add(cross(a, b), b, aw), a, bw), aw * bw - dot(a, b)];
}

/**
 * The frame that is a share of the way between two. It turns the shorter way round.
 * @type {(from: Frame, to: Frame, share: number) => Frame}
 */
export function blend(from, to, share) {
    const sign = dot(from.slice(3), to.slice(3)) + from[6] * to[6] < 0 ? -1 : 1;
    const mixed = from.map((value, i) => value * (1 - share) + to[i] * share * (i < 3 ? 1 : sign));
    const length = Math.hypot(...mixed.slice(3));
    return mixed.map((value, i) => (i < 3 ? value : value / length));
}

/**
 * How many items of an ascending list are at most `limit`.
 * @type {(ascending: number[], limit: number) => number}
 */
export function countUpTo(ascending, limit) {
    let [low, high] = [0, ascending.length];
    while (low < high) {
        const middle = (low + high) >> 1;
        if (ascending[middle] <= limit) low = middle + 1;
        else high = middle;
    }
    return low;
}
