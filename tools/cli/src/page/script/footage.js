// The recording that footage.rs writes, and what it holds at any moment.
/** @import { Frame, Vector } from "./maths.js" */
import { blend, clamp, compose, countUpTo } from "./maths.js";

/**
 * Each value holds from its frame until the next one's.
 * @template T
 * @typedef {{ frames: number[], values: T[] }} Track
 */
/** @typedef {number[]} Colour Red, green, blue and perhaps alpha, up to 255. */
/** @typedef {[number, number]} Life The first frame, and the one after the last. */
/** @typedef {{ positions: number[], normals: number[], faces: number[], triangles: number[] }} Mesh */
/** @typedef {{ mesh: number, size: Vector, colours: Colour[] }} Look A colour for each face. */
/** @typedef {{ ground: number, water: number }} Land */
/** @typedef {{ life: Life, placement: Track<Frame>, look: Track<Look> }} Prop */
/** @typedef {{ life: Life, ground: Track<Frame>, bones: Record<number, Track<Frame> | undefined>, colours: Colour[] }} Figure */
/**
 * @typedef {object} Footage
 * @property {number} start The world's seconds at the first frame.
 * @property {number} rate
 * @property {number} frameCount
 * @property {Vector[] | null} bounds Two corners of all that is ever seen.
 * @property {Record<"sky" | "ground" | "grid" | "water", Colour>} palette
 * @property {Track<Land | null>} land
 * @property {Mesh[]} meshes
 * @property {Prop[]} props
 * @property {Figure[]} figures Each has a track for each bone that leaves its rest, and a colour for each part.
 * @property {(number | null)[]} parents Each bone's, which comes before it.
 * @property {Frame[]} rest Each bone's, relative to its parent.
 * @property {{ bone: number, mesh: number }[]} parts The body that every figure has.
 * @property {number} head The bone that a name is shown over.
 */
/** @typedef {Look & { frame: Frame }} Solid */
/**
 * A prop or a figure that is not there has no solids and no head.
 * @typedef {object} Moment
 * @property {Land | null} land
 * @property {Solid[][]} props
 * @property {Solid[][]} figures
 * @property {(Vector | undefined)[]} heads
 */

/** @type {<T>(track: Track<T>, frame: number) => T} */
const valueAt = (track, frame) => track.values[Math.max(countUpTo(track.frames, frame) - 1, 0)];

/** @type {(footage: Footage, seconds: number) => Moment} */
export function momentAt(footage, seconds) {
    const exact = clamp((seconds - footage.start) * footage.rate, 0, footage.frameCount - 1);
    const frame = Math.floor(exact);
    /** @param {Track<Frame>} track */
    const place = (track) => blend(valueAt(track, frame), valueAt(track, frame + 1), exact - frame);
    /** @param {Prop | Figure} thing */
    const isThere = ({ life }) => life[0] <= frame && frame < life[1];

    const skeletons = footage.figures.map((figure) => {
        if (!isThere(figure)) return undefined;
        /** @type {Frame[]} */
        const bones = [];
        footage.parents.forEach((parent, bone) => {
            const track = figure.bones[bone];
            bones.push(compose(parent === null ? place(figure.ground) : bones[parent], track ? place(track) : footage.rest[bone]));
        });
        return bones;
    });
    /** @type {(bones: Frame[], colours: Colour[]) => Solid[]} */
    const dress = (bones, colours) =>
        footage.parts.map(({ bone, mesh }, part) => ({ mesh, frame: bones[bone], size: [1, 1, 1], colours: [colours[part]] }));

    return {
        land: valueAt(footage.land, frame),
        props: footage.props.map((prop) => (isThere(prop) ? [{ ...valueAt(prop.look, frame), frame: place(prop.placement) }] : [])),
        figures: skeletons.map((bones, i) => (bones ? dress(bones, footage.figures[i].colours) : [])),
        heads: skeletons.map((bones) => bones?.[footage.head]),
    };
}
