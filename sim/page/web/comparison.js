// Two runs side by side. What differs between them is what `rastrum diff` found.
import {axis, barChart, show} from './charts.js';
import {SERIES_COLORS, legend} from './colors.js';
import {addFigures, addSection, addToPage, attachedPicture, el, fill, hint, notice, setHeading,
        titled} from './dom.js';
import {byteSize, compact, counted, inputName, largest, percent, rounded, signedPercent, times,
        whole} from './format.js';
import {partialNotice} from './run.js';
import {numberColumn, sortableTable} from './table.js';
import {dramBytes, headlineNumbers, unitKinds} from './units.js';

const SIDE_NAMES = ['A', 'B'], MOST_PAIRS = 10;
const DIFFERENCE_COLORS =
    [['#ff0', 'by 1 to 3'], ['#ff8c00', 'to 31'], ['#f00', 'more'], ['#f0f', 'in alpha']];

const signedWhole = value => (value > 0 ? '+' : value < 0 ? '−' : '') + whole(Math.abs(value));

// A side that lacks the value has null.
const areNumbers = pair => Boolean(pair) && pair.every(Number.isFinite);
const relativeChange = pair => (areNumbers(pair) ? pair[1] / pair[0] - 1 : NaN);
const absoluteChange = pair => (areNumbers(pair) ? pair[1] - pair[0] : NaN);

function describeSpeed([a, b]) {
    if (!(a.fps > 0 && b.fps > 0))
        return 'A against B';
    const gain = b.fps / a.fps - 1;
    if (gain === 0)
        return 'B is as fast as A';
    return Math.abs(gain) < 0.05
        ? `B is ${rounded(100 * Math.abs(gain))}% ${gain > 0 ? 'faster' : 'slower'} than A`
        : `B is ${times(1 + gain)} as fast as A`;
}

function addComparisonHeading({sides, diff}) {
    const numbers = sides.map(headlineNumbers);
    setHeading('two runs', describeSpeed(numbers), sides.map((side, i) =>
        `${SIDE_NAMES[i]}: ${diff.sides[i].path} (${inputName(side.stats.input)}, ` +
        `${counted(side.finished_frames, 'frame')})`).join(' · '));
    sides.forEach(({stats}, i) => stats.partial && addToPage(partialNotice(SIDE_NAMES[i], stats)));
    if (sides[0].stats.input_digest !== sides[1].stats.input_digest)
        addToPage(notice('The runs were given different commands: the input, its size, its keys ' +
                         'or the frames differ. So this compares more than two GPUs.'));
    const prices = sides.map(({stats}) => (stats.estimates || {}).coefficients);
    if (prices.every(Boolean) && prices[0] !== prices[1])
        addToPage(notice(`A's estimates use the coefficients "${prices[0]}" and B's ` +
                         `"${prices[1]}", so area and energy differ for that reason too.`));
    const figure = (label, key, format) => {
        const pair = numbers.map(side => side[key]);
        return [label, signedPercent(relativeChange(pair)), pair.map(format).join(' → ')];
    };
    const limits = sides.map(side => side.stats.bottleneck);
    addFigures([
        figure('Frames a second', 'fps', rounded),
        figure('Cycles a frame', 'frameCycles', compact),
        figure('DRAM traffic a frame', 'frameBytes', byteSize),
        figure('Area, estimated', 'area', area => `${rounded(area)} mm²`),
        figure('Energy a frame, estimated', 'frameEnergy', energy => `${rounded(energy)} mJ`),
        ['Bottleneck', limits[1], limits[0] === limits[1] ? 'in both' : `in B; ${limits[0]} in A`],
    ]);
}

function addSettings({diff: {settings, lone_units: lone}}) {
    const columns = [{title: 'Setting', value: row => row.name}, ...SIDE_NAMES.map((title, i) =>
        ({title, value: row => String(row.values[i] === null ? '–' : row.values[i])}))];
    fill(addSection('settings', 'Settings', 'What was changed'),
         settings.length ? sortableTable(columns, settings) : hint('No setting differs.'),
         lone.map((units, i) =>
             units.length > 0 && hint(`Only ${SIDE_NAMES[i]} has ${units.join(', ')}.`)));
}

function describePictures({verdict: outcome, pictures}) {
    const differing = pictures.filter(frame => frame.differing_pixels);
    return {
        equal: `The pictures are equal in ${counted(pictures.length, 'frame')}`,
        pixels_differ: `The pictures differ in ${differing.length} of ` +
            counted(pictures.length, 'frame'),
        sizes_differ: 'The pictures differ in size',
        frame_counts_differ: 'The pictures are equal, in the frames that both runs drew',
    }[outcome] || 'There are no pictures to compare';
}

function differenceFigure({diff, difference_picture: picture}) {
    const first = diff.pictures.find(frame => frame.differing_pixels);
    return first && titled('Difference', false, attachedPicture(picture, 'The pixels that differ'),
        legend(DIFFERENCE_COLORS),
        hint(`${counted(first.differing_pixels, 'pixel')}, by up to ${first.largest_difference} ` +
             `of 255. The first is at ${first.first_pixel}.`));
}

function addPictures(data) {
    const pictures = data.sides.map(({picture}, i) => {
        const title = `${SIDE_NAMES[i]}, frame ${data.frame}`;
        return picture !== undefined && titled(title, false, attachedPicture(picture, title));
    });
    fill(addSection('pictures', 'Pictures', describePictures(data.diff)),
         el('div.columns.narrow', pictures, differenceFigure(data)));
}

// Each side is a map from labels to values. Only the largest get bars.
function pairedBars(name, sides, unit, format) {
    const peak = label => largest(sides.map(side => side.get(label) || 0));
    const labels = [...new Set(sides.flatMap(side => [...side.keys()]))]
        .sort((a, b) => peak(b) - peak(a)).slice(0, MOST_PAIRS);
    const bars = sides.map((side, i) => ({label: SIDE_NAMES[i], backgroundColor: SERIES_COLORS[i],
                                          data: labels.map(label => side.get(label))}));
    return barChart(name, labels, bars, axis(unit), (value, side) => `${side}: ${format(value)}`);
}

function addLoads({sides, glossary}) {
    const loads = sides.map(({stats}) =>
        new Map(unitKinds(stats, glossary).map(kind => [kind.name, 100 * kind.busy])));
    const traffic = sides.map(({stats}) => new Map(Object.entries(stats.memory.clients).map(
        ([client, bytes]) => [client, dramBytes(bytes)])));
    show(addSection('loads', 'Loads', 'Where the time and the traffic go'), el('div.columns',
        titled('The busiest units', 'Copies of a unit show their mean.',
               pairedBars('loads', loads, "% of the run's cycles", value => percent(value / 100))),
        titled('DRAM traffic', 'Read and written by each client, in the whole run.',
               pairedBars('traffic', traffic, 'Bytes', byteSize))));
}

function pairColumns(titles, pairOf) {
    return titles.map((title, i) => numberColumn(title, row => (pairOf(row) || [])[i]));
}

function addWorkChanges(noun, rows, {compared, changed}) {
    const gain = pair => (pair ? (pair[1] || 0) - (pair[0] || 0) : 0); // what a side lacks is 0
    const change = (title, key) => numberColumn(title, row => gain(row[key]), signedWhole);
    const title = noun === 'draw' ? 'Draws' : 'Frames';
    const presence = ({index}) => (index[0] === null ? ' (only in B)'
        : index[1] === null ? ' (only in A)' : '');
    const columns = [
        numberColumn('Frame', row => row.frame),
        noun === 'draw' && {title: 'Name', value: row => row.name + presence(row)},
        ...pairColumns(['Cycles in A', 'Cycles in B'], row => row.cycles),
        change('Δ cycles', 'cycles'),
        numberColumn('Δ %', row => relativeChange(row.cycles), signedPercent),
        change('Δ primitives', 'ia_primitives'),
        change('Δ fragments', 'fragments'),
        change('Δ lanes shaded', 'fs_invocations'),
        change('Δ bytes read', 'dram_read_bytes'),
        change('Δ bytes written', 'dram_write_bytes'),
    ];
    const weight = row => Math.abs(gain(row.cycles));
    fill(addSection(`${noun}s`, title, title, `${whole(changed)} of ${whole(compared)} differ. ` +
                    'Δ is B less A.'),
         rows.length < changed && hint(`These are the ${whole(rows.length)} that differ most.`),
         changed > 0 && sortableTable(columns, [...rows].sort((a, b) => weight(b) - weight(a))));
}

function addCounters({diff: {counters}}) {
    const rows = counters.filter(row => row.values.some(Number.isFinite));
    fill(addSection('counters', 'Counters', 'Counters that differ'),
         !rows.length ? hint('None does.') : sortableTable([
             {title: 'Counter', value: row => row.name},
             ...pairColumns(SIDE_NAMES, row => row.values),
             numberColumn('Δ', row => absoluteChange(row.values), signedWhole),
             numberColumn('Δ %', row => relativeChange(row.values), signedPercent),
         ], rows));
}

export function showComparison(data) {
    addComparisonHeading(data);
    addSettings(data);
    addLoads(data);
    addPictures(data);
    addWorkChanges('draw', data.diff.draws, data.draws);
    if (data.frames.compared > 1)
        addWorkChanges('frame', data.diff.frames, data.frames);
    addCounters(data);
}
