/** @import { Vector } from "./maths.js" */
import { add, clamp, cross, dot } from "./maths.js";

/** One over the tangent of half the angle that the picture's shorter side spans. */
const FOCAL_LENGTH = 3;
/** How far the camera sees, as a multiple of its distance from its target. */
const REACH = 60;

/** A camera that orbits a point. */
export class Camera {
    /** The middle of what it follows. */
    subject = [0, 0, 0];
    /** The picture's width over its height. */
    aspect = 1;
    #panned = [0, 0, 0];
    #distance = 1;
    #yaw = 0;
    #pitch = 0;

    /** @param {number} radius A ball of this size about the subject fills the view from a corner. */
    frame(radius) {
        this.#panned = [0, 0, 0];
        this.#distance = Math.max(radius, 0.1) * Math.hypot(FOCAL_LENGTH, 1);
        this.#yaw = -0.9;
        this.#pitch = 0.35;
    }

    /** @type {(yaw: number, pitch: number) => void} */
    orbit(yaw, pitch) {
        this.#yaw += yaw;
        this.#pitch = clamp(this.#pitch + pitch, -Math.PI / 2, Math.PI / 2);
    }

    /** @param {number} factor Above 1 is closer. */
    zoom(factor) {
        this.#distance = clamp(this.#distance / factor, 0.05, 20000);
    }

    /**
     * Slides the scene by shares of the picture's shorter side.
     * @type {(rightwards: number, upwards: number) => void}
     */
    pan(rightwards, upwards) {
        const { right, up } = this.view();
        const side = (2 * this.#distance) / FOCAL_LENGTH;
        this.#panned = add(add(this.#panned, right, -rightwards * side), up, -upwards * side);
    }

    /** `matrix` takes a point relative to `eye`, which keeps a small hand steady far from the origin. */
    view() {
        const [cosine, sine] = [Math.cos(this.#yaw), Math.sin(this.#yaw)];
        const back = [cosine * Math.cos(this.#pitch), sine * Math.cos(this.#pitch), Math.sin(this.#pitch)];
        const right = [-sine, cosine, 0];
        const up = cross(back, right);
        const eye = add(add(this.subject, this.#panned), back, this.#distance);
        const [near, far] = [this.#distance / 50, Math.max(this.#distance * REACH, 200)];
        const [wide, tall] = [FOCAL_LENGTH / Math.max(this.aspect, 1), FOCAL_LENGTH * Math.min(this.aspect, 1)];
        const columns = [0, 1, 2].flatMap((i) => [right[i] * wide, up[i] * tall, (back[i] * (far + near)) / (near - far), -back[i]]);
        const matrix = [...columns, 0, 0, (2 * far * near) / (near - far), 0];

        /**
         * Where a point is in the picture, as shares from its top left, unless it is behind the camera.
         * @param {Vector} point
         */
        const project = (point) => {
            const offset = add(point, eye, -1);
            const depth = -dot(offset, back);
            if (depth < near) return undefined;
            return [0.5 + (dot(offset, right) * wide) / depth / 2, 0.5 - (dot(offset, up) * tall) / depth / 2];
        };
        return { eye, right, up, far, matrix, project };
    }
}
