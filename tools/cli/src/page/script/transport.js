// The controls that set the clock: play, pause, speed and the slider.
/** @import { Clock } from "./clock.js" */
import { find } from "./dom.js";

/** Seconds that an arrow key moves the slider: one frame of the region. */
const ARROW_STEP = 1 / 45;
/** @type {Record<string, number | undefined>} */
const ARROW_DIRECTIONS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/** @type {(bar: HTMLElement, clock: Clock) => void} */
export function connectTransport(bar, clock) {
    const button = find(bar, "button", HTMLButtonElement);
    const slider = find(bar, "input", HTMLInputElement);
    const speed = find(bar, "select", HTMLSelectElement);
    const time = find(bar, ".time", HTMLElement);

    button.addEventListener("click", () => (clock.isPlaying ? clock.pause() : clock.play()));
    speed.addEventListener("change", () => (clock.speed = Number(speed.value)));
    slider.addEventListener("input", () => clock.pause(slider.valueAsNumber));
    slider.addEventListener("keydown", (event) => {
        const direction = ARROW_DIRECTIONS[event.key];
        if (!direction) return;
        event.preventDefault();
        clock.pause(clock.seconds + direction * ARROW_STEP);
    });
    clock.follow(() => {
        // A click is lost if the text under the pointer is replaced during it.
        const label = clock.isPlaying ? "Pause" : "Play";
        if (button.textContent !== label) button.textContent = label;
        slider.valueAsNumber = clock.seconds;
        slider.ariaValueText = time.textContent = `${clock.seconds.toFixed(2)} s`;
    });
}
