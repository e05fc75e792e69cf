// A sweep as a space: its dimensions, each point's place in them, and what was measured there.
import {byteSize, inputName, listed, mean, percent, rounded, whole} from './format.js';
import {dramBytes} from './units.js';

const ESTIMATE = {isEstimate: true, format: rounded};

const METRICS = [
    {name: 'fps', title: 'Frames a second', format: rounded, isGood: true, of: r => r.fps},
    {name: 'cycles', title: 'Cycles', format: whole, of: r => r.cycles},
    {name: 'traffic', title: 'DRAM bytes a frame', format: byteSize,
     of: r => dramBytes(r) / r.frames},
    {name: 'area', title: 'Area, mm² (estimate)', ...ESTIMATE, of: r => r.area_mm2},
    {name: 'energy', title: 'Energy a frame, mJ (estimate)', ...ESTIMATE,
     of: r => r.energy_mj / r.frames},
];

export const measure = (metric, point) => (point.results ? metric.of(point.results) : NaN);

function metricsOf(points) {
    const names = new Set(points.flatMap(point => Object.keys(point.results)));
    const rates = [...names].filter(name => name.endsWith('_hit_rate')).map(name => (
        {name, title: name.replace(/_/g, ' '), format: percent, isGood: true, isShare: true,
         of: results => results[name]}));
    return [...METRICS, ...rates].filter(
        metric => points.some(point => Number.isFinite(measure(metric, point))));
}

// The geometric mean, in which a heavy workload counts no more than a light one.
export function average(metric, points) {
    const values = points.map(point => measure(metric, point)).filter(Number.isFinite);
    if (values.length === 1 || metric.isShare || values.includes(0))
        return mean(values);
    return Math.exp(mean(values.map(Math.log)));
}

// Keys that vary together are one dimension. Numbers are put in order.
function dimensionOf(keys, valuesOf, points, isWorkload) {
    const labelOf = point => valuesOf(point).join(', ');
    const firsts = new Map(points.map(point => [labelOf(point), valuesOf(point)[0]]));
    const isOrdered = [...firsts.values()].every(Number.isFinite);
    const labels = [...firsts.keys()];
    if (isOrdered)
        labels.sort((a, b) => firsts.get(a) - firsts.get(b));
    const indices = new Map(labels.map((label, index) => [label, index]));
    const places = new Map(points.map(point => [point, indices.get(labelOf(point))]));
    return {
        name: keys.join(' + '),
        labels,
        isOrdered,
        numbers: isOrdered && keys.length === 1 && labels.map(label => firsts.get(label)),
        isWorkload,
        placeOf: point => places.get(point),
    };
}

// Inputs go by their files' names, unless two share one.
function inputDimension(points) {
    const input = dimensionOf(['input'], point => [inputName(point.input)], points, true);
    const short = input.labels.map(path => path.split('/').pop());
    return new Set(short).size === short.length ? {...input, labels: short} : input;
}

export function spaceOf({keys, linked = [], points}, glossary) {
    const isOfGpu = key =>
        ['preset', 'doubled'].includes(key) || Object.keys(glossary).includes(key.split('.')[0]);
    const groups = new Set(keys.map(key => linked.find(group => group.includes(key)) || [key]));
    const input = inputDimension(points);
    const varied = [...groups].map(group => dimensionOf(
        group, point => group.map(key => point.values[key]), points, !group.some(isOfGpu)));
    const finished = points.filter(point => point.results), metrics = metricsOf(finished);
    return {input, varied, dimensions: [input, ...varied], finished, metrics,
            metric: name => metrics.find(metric => metric.name === name)};
}

export const placeIn = (dimensions, point) => dimensions.map(d => d.placeOf(point)).join();

export const describePlace = (dimensions, point) =>
    dimensions.map(d => `${d.name} = ${d.labels[d.placeOf(point)]}`);

export const namesOf = dimensions => listed(dimensions.map(dimension => dimension.name));

// Says what a chart that shows only some dimensions does with the other, free ones.
export function averagingNote(free, shown, points) {
    const others = free.filter(dimension => !shown.includes(dimension));
    const combinations = free.reduce((count, dimension) => count * dimension.labels.length, 1);
    return others.length > 0 && `The mean over every ${namesOf(others)}.` +
        (points.length < combinations ? ' Not every combination has a result.' : '');
}
