// The list of what happened: its filters, and the mark that follows the clock.
/** @import { Clock } from "./clock.js" */
import { find, findAll } from "./dom.js";
import { countUpTo } from "./maths.js";

/** @type {(pane: HTMLElement, clock: Clock) => void} */
export function connectTimeline(pane, clock) {
    const scroller = find(pane, ".scroller", HTMLElement);
    const rows = findAll(pane, "tr", HTMLTableRowElement);
    const times = rows.map((row) => Number(row.dataset.seconds));
    /** @type {HTMLTableRowElement | undefined} */
    let current;
    let pastCount = rows.length;

    const mark = () => {
        const count = countUpTo(times, clock.seconds);
        for (let i = Math.min(count, pastCount); i < Math.max(count, pastCount); ++i) {
            rows[i].classList.toggle("future", i >= count);
        }
        pastCount = count;
        const latest = rows.findLast((row, i) => i < count && !row.hidden);
        if (latest === current) return;
        current?.removeAttribute("aria-current");
        latest?.setAttribute("aria-current", "time");
        current = latest;
        reveal(scroller, latest);
    };

    rows.forEach((row, i) => {
        const button = find(row, "button", HTMLButtonElement);
        button.disabled = false;
        button.addEventListener("click", () => clock.pause(times[i]));
    });
    connectFilters(find(pane, ".filters", HTMLElement), rows, mark);
    clock.follow(mark);
    scroller.scrollTop = 0;
}

/**
 * Scrolls the list alone, where `scrollIntoView` would move the page too.
 * @type {(scroller: HTMLElement, row: HTMLElement | undefined) => void}
 */
function reveal(scroller, row) {
    const top = row?.offsetTop ?? 0;
    const bottom = top + (row?.offsetHeight ?? 0);
    if (top < scroller.scrollTop || bottom > scroller.scrollTop + scroller.clientHeight) {
        scroller.scrollTop = top - scroller.clientHeight / 3;
    }
}

/** @type {(bar: HTMLElement, rows: HTMLTableRowElement[], onChange: () => void) => void} */
function connectFilters(bar, rows, onChange) {
    const hasKind = offer(find(bar, "[name=kind]", HTMLSelectElement), rows.map((row) => row.cells[1].textContent));
    const hasScript = offer(find(bar, "[name=script]", HTMLSelectElement), rows.map((row) => row.dataset.script ?? ""));
    const search = find(bar, "input", HTMLInputElement);
    const texts = rows.map((row) => row.cells[2].textContent.toLowerCase());

    const filter = () => {
        const wanted = search.value.toLowerCase();
        rows.forEach((row, i) => (row.hidden = !(hasKind(i) && hasScript(i) && texts[i].includes(wanted))));
        find(bar, "output", HTMLOutputElement).value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
        onChange();
    };
    bar.addEventListener("input", filter);
    filter();
}

/**
 * Lists the rows' values in a menu. The result says whether a row's value is the chosen one.
 * @type {(menu: HTMLSelectElement, values: string[]) => (row: number) => boolean}
 */
function offer(menu, values) {
    for (const value of [...new Set(values)].sort()) {
        if (value) menu.add(new Option(value, value));
    }
    return (row) => !menu.value || values[row] === menu.value;
}
