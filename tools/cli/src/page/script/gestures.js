// Moving the camera with a mouse, fingers or keys.
/** @import { Camera } from "./camera.js" */

/** Radians that a drag across the picture turns. */
const TURN = 4;
/** The share of the picture that an arrow key drags across. */
const NUDGE = 0.04;
/** @type {Record<string, number[] | undefined>} */
const KEY_DRAGS = { ArrowLeft: [-NUDGE, 0], ArrowRight: [NUDGE, 0], ArrowUp: [0, -NUDGE], ArrowDown: [0, NUDGE] };
/** @type {Record<string, number | undefined>} */
const KEY_ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };

/** @type {(canvas: HTMLCanvasElement, camera: Camera, onChange: () => void) => void} */
export function connectGestures(canvas, camera, onChange) {
    /** @type {Map<number, PointerEvent>} The last event of each pointer that is down. */
    const pointers = new Map();
    /** @type {(x: number, y: number, pans: boolean) => void} */
    const drag = (x, y, pans) => (pans ? camera.pan(x, -y) : camera.orbit(-x * TURN, y * TURN));
    /** @type {(a: PointerEvent, b: PointerEvent) => number} */
    const gap = (a, b) => Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1);

    canvas.addEventListener("pointerdown", (event) => {
        canvas.setPointerCapture(event.pointerId);
        pointers.set(event.pointerId, event);
    });
    canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointermove", (event) => {
        const last = pointers.get(event.pointerId);
        if (!last) return;
        pointers.set(event.pointerId, event);
        const other = [...pointers.values()].find((pointer) => pointer !== event);
        if (other) camera.zoom(gap(event, other) / gap(last, other));
        const side = Math.min(canvas.clientWidth, canvas.clientHeight) * pointers.size;
        const pans = other !== undefined || event.shiftKey || event.buttons > 1;
        drag((event.clientX - last.clientX) / side, (event.clientY - last.clientY) / side, pans);
        onChange();
    });
    canvas.addEventListener("wheel", (event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
        camera.zoom(Math.exp(-pixels / 600));
        onChange();
    }, { passive: false });
    canvas.addEventListener("keydown", (event) => {
        const [shift, factor] = [KEY_DRAGS[event.key], KEY_ZOOMS[event.key]];
        // With these, the keys are the browser's own.
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        if (shift) drag(shift[0], shift[1], event.shiftKey);
        else if (factor) camera.zoom(factor);
        else return;
        event.preventDefault();
        onChange();
    });
}
