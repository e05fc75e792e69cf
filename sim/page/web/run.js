// The report of one run.
import {axis, barChart, chartBox, show} from './charts.js';
import {SERIES_COLORS} from './colors.js';
import {addPipeline} from './diagram.js';
import {addFigures, addSection, addToPage, attachedPicture, el, fill, hint, notice, setHeading,
        titled} from './dom.js';
import {byteSize, compact, counted, inputName, percent, rounded, sum, whole} from './format.js';
import {addHeatMaps} from './heat.js';
import {numberColumn, sortableTable} from './table.js';
import {addTimeline} from './timeline.js';
import {dramBytes, headlineNumbers, secondsOf, unitKinds} from './units.js';
import {verdict} from './verdict.js';

const COSTLIEST_SHOWN = 8;

function rowsOf({columns, rows}) {
    return rows.map(row => {
        const named = {};
        columns.forEach((name, i) => (named[name] = row[i]));
        return named;
    });
}

export function partialNotice(name, stats) {
    return notice(`${name} did not finish (${String(stats.stopped_by).replace('_', ' ')}). ` +
                  'Its totals include a part of a frame, so figures for a frame are left out.');
}

function addRunHeading(data) {
    const {stats} = data, numbers = headlineNumbers(data);
    const settings = (stats.scene || {}).settings || [];
    setHeading('run', inputName(stats.input), [
        `${counted(data.finished_frames, 'frame')} of ${stats.width} × ${stats.height}` +
            (stats.first_frame ? `, from frame ${stats.first_frame} on` : ''),
        counted(data.draws.count, 'draw'),
        counted(stats.pipeline.ia_primitives, 'primitive'),
        stats.config.render && `${stats.config.render.mode.replace('_', ' ')} rendering`,
        ...settings,
    ].filter(Boolean).join(' · '));
    if (stats.partial)
        addToPage(partialNotice('The run', stats));
    addFigures([
        ['Frames a second', rounded(numbers.fps), `at ${whole(stats.config.gpu.clock_mhz)} MHz`],
        ['Cycles', whole(stats.cycles), data.finished_frames === 1 && !stats.partial
            ? `${rounded(1000 * secondsOf(stats))} ms` : `${compact(numbers.frameCycles)} a frame`],
        ['DRAM traffic a frame', byteSize(numbers.frameBytes),
         `${byteSize(dramBytes(stats.memory) / secondsOf(stats))} a second`],
        stats.estimates && ['Area', `${rounded(numbers.area)} mm²`, 'an estimate'],
        stats.estimates && ['Energy a frame', `${rounded(numbers.frameEnergy)} mJ`, 'an estimate'],
    ]);
}

function addBottleneck(data, kinds, draws) {
    const {picture} = data.replay || data;
    const caption = `Frame ${data.frame}`;
    fill(addSection('bottleneck', 'Bottleneck', `The bottleneck is ${data.stats.bottleneck}`),
         el('div.columns', el('div.stack', verdict(data, kinds, draws)),
            picture === undefined ? hint(`There is no picture of frame ${data.frame}.`)
                : el('figure', attachedPicture(picture, caption), el('figcaption.hint', caption))));
}

function workColumns() {
    const counter = (title, key, meaning) => numberColumn(title, row => row[key], whole, {meaning});
    return [
        numberColumn('Cycles', row => row.cycles, whole, {hasBar: true, sortsFirst: true}),
        {title: 'Bottleneck', value: row => row.bottleneck},
        counter('Primitives', 'ia_primitives'),
        counter('Vertices shaded', 'vs_invocations'),
        counter('Fragments', 'fragments', 'Covered pixels, as they leave the scan converter'),
        numberColumn('Quad efficiency', row => row.fragments / (4 * row.quads), percent),
        counter('Lanes shaded', 'fs_invocations', 'Fragment shader lanes, helper lanes included'),
        numberColumn('Passed', row => row.samples_passed / row.fragments, percent,
                     {meaning: 'Fragments that survived discard and the stencil and depth tests'}),
        numberColumn('DRAM read', row => row.dram_read_bytes, byteSize),
        numberColumn('DRAM written', row => row.dram_write_bytes, byteSize),
    ];
}

function thinnedNote({count, rows}, noun) {
    return rows.length < count &&
        hint(`These are the ${whole(rows.length)} slowest of ${counted(count, noun)}.`);
}

function addDraws(data, draws) {
    const columns = [
        data.frames.count > 1 && numberColumn('Frame', row => row.frame),
        numberColumn('Draw', row => row.index),
        draws.some(row => row.name) && {title: 'Name', value: row => row.name},
        ...workColumns(),
    ];
    const overlap = (data.stats.config.render || {mode: 'immediate'}).mode === 'immediate'
        ? "Draws overlap, so a draw's cycles run from the end of the work before it to its own end."
        : "Draws take turns in each tile, so each has a share of its pass's cycles, and that " +
            "pass's bottleneck.";
    fill(addSection('draws', 'Draws', 'Draws', `${overlap} Choose a heading to sort.`),
         thinnedNote(data.draws, 'draw'), sortableTable(columns, draws));
}

function addFrames(data, frames) {
    const chart = chartBox('frames', 220, {
        type: 'line',
        data: {datasets: [{
            label: 'Cycles',
            data: frames.map(row => ({x: row.frame, y: row.cycles})),
            borderColor: SERIES_COLORS[0],
            backgroundColor: SERIES_COLORS[0],
            borderWidth: 2,
            pointRadius: frames.length > 100 ? 0 : 3,
        }]},
        options: {
            parsing: false,
            scales: {x: axis('Frame', {bounds: 'data', ticks: {precision: 0, maxRotation: 0}}),
                     y: axis('Clock cycles', {min: 0})},
            interaction: {mode: 'index', intersect: false},
            plugins: {legend: {display: false}, decimation: {enabled: true}},
        },
    });
    show(addSection('frames', 'Frames', 'Frames'), thinnedNote(data.frames, 'frame'), chart,
         sortableTable([numberColumn('Frame', row => row.frame), ...workColumns()], frames));
}

function trafficChart({clients}) {
    const bars = [['Read', 'dram_read_bytes'], ['Written', 'dram_write_bytes']].map(
        ([label, key], i) => ({label, backgroundColor: SERIES_COLORS[i],
                               data: Object.values(clients).map(client => client[key])}));
    return titled('DRAM traffic', 'By client, in the whole run', barChart(
        'traffic', Object.keys(clients), bars, axis('Bytes', {stacked: true}),
        (value, label) => `${label}: ${byteSize(value)}`));
}

function estimateChart(title, key, unit, kinds, estimates) {
    const costs = kinds.map(kind => [kind.label, sum(kind.units.map(u => estimates.units[u][key]))])
        .sort((a, b) => b[1] - a[1]);
    const rest = costs.splice(COSTLIEST_SHOWN);
    costs.push(['all others', sum(rest.map(([, cost]) => cost))]);
    return titled(title, `By unit, from the coefficients "${estimates.coefficients}"`, barChart(
        key, costs.map(([label]) => label),
        [{data: costs.map(([, cost]) => cost), backgroundColor: SERIES_COLORS[0]}],
        axis(`${unit} (estimate)`), value => `${rounded(value)} ${unit}`));
}

function addCosts({stats: {estimates, memory}}, kinds) {
    show(addSection('costs', 'Costs', 'Traffic, area and energy', estimates &&
                    'Area and energy are estimates for comparing designs. They predict no chip.'),
         el('div.columns.narrow', trafficChart(memory), estimates && [
             estimateChart('Estimated area', 'area_mm2', 'mm²', kinds, estimates),
             estimateChart('Estimated energy of the run', 'energy_mj', 'mJ', kinds, estimates)]));
}

export async function showRun(data) {
    const kinds = unitKinds(data.stats, data.glossary);
    const frames = rowsOf(data.frames), draws = rowsOf(data.draws);
    addRunHeading(data);
    if (!data.replay)
        addToPage(notice('This page has no charts over time and no heat maps. They come from a ' +
                         `replay of the run, but ${data.no_replay}.`));
    addBottleneck(data, kinds, draws);
    addPipeline(data, kinds);
    if (data.replay) {
        await addHeatMaps(data, (frames.find(row => row.frame === data.frame) || {}).fragments);
        addTimeline(data, kinds);
    }
    addDraws(data, draws);
    if (frames.length > 1)
        addFrames(data, frames);
    addCosts(data, kinds);
}
