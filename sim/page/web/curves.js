// A sweep's curves: one chart for each dimension.
import {axis, chartBox} from './charts.js';
import {SERIES_COLORS} from './colors.js';
import {titled} from './dom.js';
import {compact, groupBy, roughPercent} from './format.js';
import {average, averagingNote} from './space.js';

const MARKERS = ['circle', 'rect', 'triangle', 'rectRot'], MOST_MARKED = 16;

export const canBeLines = dimension => dimension.labels.length <= SERIES_COLORS.length;

// Values that double, or nearly so, get even steps.
function alongAxis({name, labels, numbers}) {
    const ticks = {maxRotation: 0};
    if (!numbers)
        return axis(name, {type: 'category', labels, ticks: {}});
    const count = numbers.length, [first, middle, last] =
        [0, Math.floor(count / 2), count - 1].map(index => numbers[index]);
    const isGeometric = first > 0 && count > 2 && middle - first < 0.4 * (last - first);
    if (!isGeometric && count > MOST_MARKED)
        return axis(name, {bounds: 'data'});
    return axis(name, {
        type: isGeometric ? 'logarithmic' : 'linear',
        min: first,
        max: last,
        afterBuildTicks: scale => (scale.ticks = numbers.map(value => ({value}))),
        ticks: {...ticks, autoSkipPadding: 10, callback: String},
    });
}

function curveThrough(points, along, metric, index) {
    const color = SERIES_COLORS[index], xs = along.numbers || along.labels;
    return {
        data: [...groupBy(points, along.placeOf)].sort((a, b) => a[0] - b[0])
            .map(([place, own]) => ({x: xs[place], y: average(metric, own)})),
        borderColor: color,
        backgroundColor: color,
        borderWidth: along.isOrdered ? 2 : 0,
        pointStyle: MARKERS[index % MARKERS.length],
        pointRadius: xs.length > MOST_MARKED ? 1.5 : 4,
        maxBarThickness: 48,
        clip: false,
    };
}

// Of the dimensions in `splits`, the one chosen as `lines` or else the first gives the lines.
export function curveFigure(along, {points, metric, free, splits, lines}) {
    const others = splits.filter(dimension => dimension !== along);
    const split = others.includes(lines) ? lines : others[0];
    const datasets = [...groupBy(points, split ? split.placeOf : () => 0)]
        .sort((a, b) => a[0] - b[0]).map(([index, own]) => (
            {label: split ? split.labels[index] : metric.title,
             ...curveThrough(own, along, metric, index)}));
    const y = axis(metric.title, {min: 0});
    y.ticks.callback = metric.isShare ? roughPercent : compact;
    const chart = chartBox(`curve ${along.name}`, 310, {
        type: along.isOrdered ? 'line' : 'bar',
        data: {datasets},
        options: {
            scales: {x: alongAxis(along), y},
            interaction: {mode: 'nearest', intersect: false},
            plugins: {
                legend: {display: Boolean(split), labels: {usePointStyle: along.isOrdered}},
                tooltip: {callbacks: {
                    title: ([item]) => `${along.name} = ${item.raw.x}`,
                    label: item => `${item.dataset.label}: ${metric.format(item.raw.y)}`,
                }},
            },
        },
    });
    const notes = [split && `A colour for each ${split.name}.`,
                   averagingNote(free, [along, split], points)];
    return titled(along.name, notes.filter(Boolean).join(' ') || false, chart);
}
