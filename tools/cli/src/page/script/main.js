// Gives each run on the page a clock, and connects its parts to that.
import { connectChart } from "./charts.js";
import { Clock } from "./clock.js";
import { find, findAll } from "./dom.js";
import { connectStage } from "./stage.js";
import { connectTimeline } from "./timeline.js";
import { connectTransport } from "./transport.js";

for (const run of findAll(document, ".run", HTMLElement)) {
    const slider = find(run, ".transport input", HTMLInputElement);
    const clock = new Clock(Number(slider.min), Number(slider.max));
    clock.seek(slider.valueAsNumber);
    run.classList.add("live");
    connectTransport(find(run, ".transport", HTMLElement), clock);
    connectTimeline(find(run, ".happenings", HTMLElement), clock);
    for (const figure of findAll(run, ".charts figure", HTMLElement)) connectChart(figure, clock);
    for (const pane of findAll(run, ".stage", HTMLElement)) connectStage(pane, clock);
}
