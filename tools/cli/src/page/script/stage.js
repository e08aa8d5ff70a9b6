// The scene in 3D: the canvas, the names over it, and what the camera follows.
/** @import { Clock } from "./clock.js" */
/** @import { Footage, Moment } from "./footage.js" */
/** @import { Vector } from "./maths.js" */
import { Camera } from "./camera.js";
import { find, findAll } from "./dom.js";
import { momentAt } from "./footage.js";
import { connectGestures } from "./gestures.js";
import { add, distanceBetween } from "./maths.js";
import { createRenderer } from "./renderer.js";

/** From a head to its name. */
const NAME_OFFSET = [0, 0, 0.3];

/** @type {(pane: HTMLElement, clock: Clock) => void} */
export function connectStage(pane, clock) {
    /** @type {Footage} */
    const footage = JSON.parse(find(pane, "script", HTMLScriptElement).text);
    const canvas = find(pane, "canvas", HTMLCanvasElement);
    const menu = find(pane, "select", HTMLSelectElement);
    const names = findAll(pane, ".name", HTMLElement);
    const camera = new Camera();
    /** @type {ReturnType<typeof createRenderer>} */
    let render;
    let isDrawDue = false;
    let isFramed = false;

    const draw = () => {
        isDrawDue = false;
        if (!render) return;
        const moment = momentAt(footage, clock.seconds);
        const corners = menu.selectedIndex === 0 ? footage.bounds : boundsOf(menu.selectedOptions[0], moment);
        if (corners) {
            camera.subject = add(corners[0], add(corners[1], corners[0], -1), 0.5);
            if (!isFramed) camera.frame(distanceBetween(corners[0], corners[1]) / 2);
            isFramed = true;
        }
        camera.aspect = fitToScreen(canvas);
        render(moment, camera);
        placeNames(names, moment, camera);
    };
    const redraw = () => {
        if (!isDrawDue) requestAnimationFrame(draw);
        isDrawDue = true;
    };
    const reframe = () => {
        isFramed = false;
        redraw();
    };
    /** @param {typeof render} renderer Without one, the still pictures show. */
    const use = (renderer) => {
        render = renderer;
        pane.classList.toggle("drawn", render !== undefined);
        redraw();
    };

    use(createRenderer(canvas, footage));
    canvas.addEventListener("webglcontextlost", (event) => {
        // This asks for the context to be restored.
        event.preventDefault();
        use(undefined);
    });
    canvas.addEventListener("webglcontextrestored", () => use(createRenderer(canvas, footage)));
    menu.addEventListener("change", reframe);
    find(pane, "button", HTMLButtonElement).addEventListener("click", reframe);
    connectGestures(canvas, camera, redraw);
    new ResizeObserver(redraw).observe(canvas);
    followPixelRatio(redraw);
    clock.follow(redraw);
}

/**
 * Two corners round the figure or the props that a menu's item stands for, if any is there.
 * @type {(option: HTMLOptionElement, moment: Moment) => Vector[] | undefined}
 */
function boundsOf({ dataset }, moment) {
    const solids = dataset.props?.split(" ").flatMap((i) => moment.props[Number(i)]) ?? moment.figures[Number(dataset.figure)];
    if (solids.length === 0) return undefined;
    // A body's parts are modelled in metres, so their size says nothing.
    const margins = solids.map((solid) => (dataset.props ? Math.hypot(...solid.size) / 2 : 0.25));
    /** @type {(axis: number, sign: number) => number} */
    const edge = (axis, sign) => sign * Math.max(...solids.map((solid, i) => sign * solid.frame[axis] + margins[i]));
    return [-1, 1].map((sign) => [0, 1, 2].map((axis) => edge(axis, sign)));
}

/** @type {(names: HTMLElement[], moment: Moment, camera: Camera) => void} */
function placeNames(names, { heads }, camera) {
    const { project } = camera.view();
    heads.forEach((head, i) => {
        const place = head && project(add(head, NAME_OFFSET));
        names[i].hidden = !place;
        if (place) Object.assign(names[i].style, { left: `${100 * place[0]}%`, top: `${100 * place[1]}%` });
    });
}

/**
 * Gives the canvas a pixel for each of the screen's, and returns its width over its height.
 * @param {HTMLCanvasElement} canvas
 */
function fitToScreen(canvas) {
    const box = canvas.getBoundingClientRect();
    const [width, height] = [box.width, box.height].map((length) => Math.max(Math.round(length * devicePixelRatio), 1));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    return width / height;
}

/** @param {() => void} onChange Called when the page is zoomed, or moves to another screen. */
function followPixelRatio(onChange) {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
        onChange();
        followPixelRatio(onChange);
    }, { once: true });
}
