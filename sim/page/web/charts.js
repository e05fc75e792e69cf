// Chart.js, set up once.
import {themeColor} from './colors.js';
import {el, fill, withStyle} from './dom.js';
import {compact} from './format.js';

Object.assign(Chart.defaults, {
    animation: false,
    maintainAspectRatio: false,
    color: themeColor('muted'),
    borderColor: '#e9edf1',
});
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Object.assign(Chart.defaults.plugins.legend, {position: 'bottom', align: 'start'});
Object.assign(Chart.defaults.plugins.legend.labels, {boxWidth: 9, boxHeight: 9});

export function axis(text, more = {}) {
    return {
        type: 'linear',
        title: {display: true, text},
        ticks: {callback: compact, maxRotation: 0, autoSkipPadding: 16, includeBounds: false},
        ...more,
    };
}

const undrawn = new Map();

// The chart is drawn by the next call of `show`, once its box has a size.
export function chartBox(name, height, config) {
    const canvas = el('canvas');
    canvas.dataset.chart = name;
    canvas.setAttribute('role', 'img');
    canvas.setAttribute('aria-label', `Chart: ${name}`);
    undrawn.set(canvas, config);
    return withStyle(el('div.chart', canvas), {height: `${height}px`});
}

// As `fill`, for a part of the page that has charts.
export function show(parent, ...children) {
    for (const canvas of parent.querySelectorAll('canvas[data-chart]'))
        Chart.getChart(canvas).destroy();
    fill(parent, children);
    for (const [canvas, config] of undrawn)
        new Chart(canvas, config);
    undrawn.clear();
}

// Writes a dataset's `notes` at the ends of its bars: outside, or else inside.
const BAR_NOTES = {
    id: 'notes',
    afterDatasetsDraw(chart) {
        const {ctx, chartArea} = chart;
        (chart.data.datasets[0].notes || []).forEach((note, index) => {
            const {x, y} = chart.getDatasetMeta(0).data[index], gap = 6;
            const fits = x + gap + ctx.measureText(note).width < chartArea.right;
            Object.assign(ctx, {textBaseline: 'middle', textAlign: fits ? 'left' : 'right',
                                fillStyle: fits ? themeColor('ink') : 'white'});
            ctx.fillText(note, fits ? x + gap : x - gap, y);
        });
    },
};

// Horizontal bars, one row for each label. On a phone, a key's two parts take a line each.
export function barChart(name, labels, datasets, x, describe) {
    const isStacked = Boolean(x.stacked);
    const rowHeight = labels.length < 8 ? 36 : 32;
    const ticks = {autoSkip: false, callback(index) {
        return this.chart.width < 500 ? labels[index].split(/(?=\.)/) : labels[index];
    }};
    return chartBox(name, 90 + labels.length * rowHeight, {
        type: 'bar',
        data: {labels, datasets},
        plugins: [BAR_NOTES],
        options: {
            indexAxis: 'y',
            interaction: {mode: 'index', axis: 'y', intersect: false},
            scales: {x, y: {stacked: isStacked, grid: {display: false}, ticks}},
            plugins: {
                legend: {display: datasets.length > 1},
                tooltip: {callbacks: {label: item => describe(item.raw, item.dataset.label)}},
            },
        },
    });
}
