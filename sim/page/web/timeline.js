// Activity and bandwidth over time. The two charts share their axis of cycles.
import {axis, chartBox, show} from './charts.js';
import {SERIES_COLORS, themeColor} from './colors.js';
import {stateLegend} from './diagram.js';
import {addSection, chooser, el, fill, titled} from './dom.js';
import {mean, roughPercent, rounded, sum, whole} from './format.js';

const STRIP_HEIGHT = 21, STRIP_FILL = 0.86, LABEL_WIDTH = 126;

// What each bucket gained, for each of its cycles.
const rates = (edges, gains) => gains.map((gain, i) => gain / (edges[i + 1] - edges[i]));

// A stepped line needs a last point, where the last bucket ends.
const steps = (edges, values) =>
    edges.map((x, i) => ({x, y: values[Math.min(i, values.length - 1)]}));

function overTime(edges, datasets, y, options) {
    const x = axis('Clock cycles', {min: edges[0], max: edges[edges.length - 1]});
    x.afterFit = scale => (scale.paddingRight = 12);
    y.afterFit = scale => (scale.width = LABEL_WIDTH);
    options.plugins.tooltip.callbacks.title = ([item]) => `From cycle ${whole(item.raw.x)}`;
    return {
        type: 'line',
        data: {datasets},
        options: {
            scales: {x, y},
            elements: {point: {radius: 0, hoverRadius: 0}, line: {stepped: true, borderWidth: 0}},
            interaction: {mode: 'index', intersect: false},
            ...options,
        },
    };
}

// A unit's strip lies between two whole numbers of the y axis, the first unit's at the top.
function stripsOf(samples, kind, base) {
    const share = state => rates(samples.edges, samples.units[kind.units[0]][state].map(
        (_, i) => mean(kind.units.map(unit => samples.units[unit][state][i]))));
    const busy = share('busy'), stalled = share('stalled');
    const tops = {busy, stalled: busy.map((b, i) => b + stalled[i]), starved: busy.map(() => 1)};
    return Object.entries(tops).map(([state, top]) => ({
        label: `${kind.name} ${state}`,
        data: steps(samples.edges, top.map(height => base + STRIP_FILL * height)),
        fill: {value: base},
        backgroundColor: themeColor(state),
        base,
        shares: {busy, stalled}[state],
    }));
}

function activityChart(samples, kinds) {
    const upwards = [...kinds].reverse();
    const y = {
        min: 0,
        max: kinds.length,
        grid: {display: false, drawBorder: false, tickLength: 3},
        afterBuildTicks: scale => (scale.ticks = upwards.map((_, i) => ({value: i + 0.4}))),
        ticks: {autoSkip: false, font: {size: 11}, callback: at => upwards[Math.floor(at)].label},
    };
    let pointedAt = 0;
    const config = overTime(
        samples.edges, upwards.flatMap((kind, base) => stripsOf(samples, kind, base)), y, {
            plugins: {
                legend: {display: false},
                tooltip: {
                    position: 'pointer',
                    filter: ({dataset}) => dataset.base === pointedAt && dataset.shares,
                    callbacks: {label: ({dataset, dataIndex}) =>
                        `${dataset.label}: ${roughPercent(dataset.shares[dataIndex])}`},
                },
            },
        });
    Chart.registry.getPlugin('tooltip').positioners.pointer = (_, place) => place;
    config.plugins = [{id: 'strip', beforeEvent(chart, {event}) {
        const at = Math.floor(chart.scales.y.getValueForPixel(event.y));
        pointedAt = Math.min(Math.max(at, 0), kinds.length - 1) || 0;
    }}];
    return chartBox('activity', 60 + kinds.length * STRIP_HEIGHT, config);
}

function bandwidthChart(samples, clockMhz) {
    const {edges} = samples, toGigabytes = clockMhz / 1000;
    const datasets = Object.entries(samples.clients).map(([label, {read, written}], index) => ({
        label,
        data: steps(edges,
                    rates(edges, read.map((bytes, i) => (bytes + written[i]) * toGigabytes))),
        backgroundColor: SERIES_COLORS[index % SERIES_COLORS.length],
        fill: 'origin',
        isUsed: sum(read) + sum(written) > 0,
    })).filter(dataset => dataset.isUsed);
    const y = axis('GB a second', {stacked: true, min: 0, max: samples.peak_bytes * toGigabytes});
    return chartBox('bandwidth', 280, overTime(edges, datasets, y, {plugins: {tooltip: {
        callbacks: {label: item => `${item.dataset.label}: ${rounded(item.raw.y)} GB/s`},
    }}}));
}

export function addTimeline({replay, stats, frame}, kinds) {
    const clockMhz = stats.config.gpu.clock_mhz;
    const charts = el('div.stack');
    const draw = samples => show(charts,
        titled('Activity', "Each strip's height is all of a unit's time.", stateLegend(),
               activityChart(samples, kinds.filter(kind => samples.units[kind.units[0]]))),
        titled('Memory bandwidth', 'DRAM reads and writes, by client. The top of the chart is ' +
               "the channels' peak, rounded up.", bandwidthChart(samples, clockMhz)));
    const spans = [['The whole run', replay.whole_run], [`Frame ${frame}`, replay.chosen_frame]];
    fill(addSection('time', 'Over time', 'Over time'),
         replay.whole_run && el('div.controls', chooser('Span', spans, draw)), charts);
    draw(replay.whole_run || replay.chosen_frame);
}
