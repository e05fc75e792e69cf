// The Pareto front of speed against a cost.
import {axis, chartBox} from './charts.js';
import {SERIES_COLORS} from './colors.js';
import {folded, titled} from './dom.js';
import {counted, groupBy} from './format.js';
import {average, describePlace, namesOf, placeIn} from './space.js';
import {numberColumn, sortableTable} from './table.js';

// A design is a GPU, with its points for each workload. One that lacks a workload cannot be
// compared, and is left out. If most do, as in a random sample, each point stands for itself.
export function designsOf({points, free}) {
    const workloads = free.filter(dimension => dimension.isWorkload);
    const ofGpu = free.filter(dimension => !dimension.isWorkload);
    const count = groupBy(points, point => placeIn(workloads, point)).size;
    const all = [...groupBy(points, point => placeIn(ofGpu, point)).values()];
    const designs = all.filter(own => own.length >= count);
    const names = namesOf(workloads);
    if (2 * designs.length < all.length)
        return {designs: points.map(point => [point]), dimensions: free,
                note: `The marks differ in their workload too. Hold ${names} for a fair front.`};
    const note = count > 1 && `Each mark is the mean over every ${names}.` +
        (designs.length < all.length ? ' Designs that lack a result are left out.' : '');
    return {designs, dimensions: ofGpu, note};
}

// Those that no other beats in both speed and cost, from the cheapest on.
function frontOf(marks) {
    const front = [];
    for (const mark of [...marks].sort((a, b) => a.x - b.x || b.y - a.y))
        if (!front.length || mark.y > front[front.length - 1].y)
            front.push(mark);
    return front;
}

function frontChart(marks, front, {speed, cost, dimensions, pick}) {
    const onFront = new Set(front);
    return chartBox(`pareto ${cost.name}`, 360, {
        type: 'scatter',
        data: {datasets: [
            {label: 'On the front', data: front, showLine: true, stepped: true, borderWidth: 1.5,
             pointStyle: 'rectRot', pointRadius: front.length > 40 ? 4 : 6, pointHoverRadius: 8,
             borderColor: SERIES_COLORS[0], backgroundColor: SERIES_COLORS[0]},
            {label: 'Beaten', data: marks.filter(mark => !onFront.has(mark)), borderWidth: 0,
             pointRadius: marks.length > 500 ? 2 : 3.5, backgroundColor: '#8c96a399'},
        ]},
        options: {
            scales: {x: axis(cost.title), y: axis(speed.title)},
            clip: false,
            elements: {point: {hitRadius: 5}},
            interaction: {mode: 'nearest'},
            onClick(_, [hit], chart) {
                if (hit)
                    pick(chart.data.datasets[hit.datasetIndex].data[hit.index].own);
            },
            plugins: {
                legend: {labels: {usePointStyle: true, boxWidth: 9, boxHeight: 9}},
                tooltip: {displayColors: false, filter: (_, index) => index === 0, callbacks: {
                    title: ([item]) => describePlace(dimensions, item.raw.own[0]),
                    label: ({raw}) => [`${speed.title}: ${speed.format(raw.y)}`,
                                       `${cost.title}: ${cost.format(raw.x)}`],
                }},
            },
        },
    });
}

function frontTable(front, {speed, cost, dimensions, pick}) {
    return sortableTable([
        ...dimensions.map(d => ({title: d.name, value: ({own}) => d.labels[d.placeOf(own[0])]})),
        numberColumn(cost.title, mark => mark.x, cost.format),
        numberColumn(speed.title, mark => mark.y, speed.format, {hasBar: true}),
    ], front, mark => pick(mark.own));
}

export function paretoFigure(title, speed, cost, {designs, dimensions}, pick) {
    const marks = designs.map(own => ({x: average(cost, own), y: average(speed, own), own}))
        .filter(mark => Number.isFinite(mark.x + mark.y));
    const front = frontOf(marks), terms = {speed, cost, dimensions, pick};
    return titled(title, false, frontChart(marks, front, terms),
                  folded(`${counted(front.length, 'design')} on the front`,
                         frontTable(front, terms)));
}
