// A memory chart's cursor and reading. Pressing on the chart sets the clock.
/** @import { Clock } from "./clock.js" */
import { find } from "./dom.js";
import { countUpTo } from "./maths.js";

/** @type {(figure: HTMLElement, clock: Clock) => void} */
export function connectChart(figure, clock) {
    const chart = find(figure, "svg", SVGSVGElement);
    const axis = find(chart, ".axis", SVGPathElement);
    const cursor = find(chart, ".cursor", SVGPathElement);
    const reading = find(figure, ".reading", HTMLElement);
    const width = Number(chart.dataset.width);
    /** @type {[number, number][]} The seconds at which use changed, and the bytes from then on. */
    const steps = JSON.parse(chart.dataset.steps ?? "[]");
    const times = steps.map(([seconds]) => seconds);

    /** @param {PointerEvent} event */
    const scrub = (event) => {
        if (event.buttons !== 1) return;
        const plot = axis.getBoundingClientRect();
        clock.pause((clock.end * (event.clientX - plot.left)) / plot.width);
    };
    chart.addEventListener("pointerdown", scrub);
    chart.addEventListener("pointermove", scrub);
    clock.follow(() => {
        cursor.setAttribute("transform", `translate(${(width * clock.seconds) / (clock.end || 1)})`);
        const step = steps[countUpTo(times, clock.seconds) - 1];
        reading.textContent = step ? `${step[1].toLocaleString("en")} bytes in use` : "not started";
    });
}
