import { clamp } from "./maths.js";

/** The world's time, which a run's scene, timeline and charts all show. */
export class Clock {
    /** World seconds in a real one. */
    speed = 1;
    isPlaying = false;
    /** @type {(() => void)[]} */
    #followers = [];
    #request = 0;

    /**
     * @param {number} start
     * @param {number} end
     */
    constructor(start, end) {
        this.start = start;
        this.end = end;
        this.seconds = start;
    }

    /** @param {() => void} follower Called now, and after each change. */
    follow(follower) {
        this.#followers.push(follower);
        follower();
    }

    /** @param {number} seconds */
    seek(seconds) {
        this.seconds = clamp(seconds, this.start, this.end);
        for (const follower of this.#followers) follower();
    }

    /** From the end, it starts again. */
    play() {
        let last = performance.now();
        const tick = () => {
            const now = performance.now();
            // A hidden tab gets no ticks, and should not have skipped ahead when it comes back.
            this.seek(this.seconds + Math.min((now - last) / 1000, 1) * this.speed);
            last = now;
            if (this.seconds < this.end) this.#request = requestAnimationFrame(tick);
            else this.pause();
        };
        this.isPlaying = true;
        this.seek(this.seconds < this.end ? this.seconds : this.start);
        this.#request = requestAnimationFrame(tick);
    }

    /** @param {number} seconds Where to stop. */
    pause(seconds = this.seconds) {
        cancelAnimationFrame(this.#request);
        this.isPlaying = false;
        this.seek(seconds);
    }
}
