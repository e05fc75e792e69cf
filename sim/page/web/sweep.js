// The report of a sweep.
import {show} from './charts.js';
import {canBeLines, curveFigure} from './curves.js';
import {addFigures, addSection, addToPage, chooser, commandBox, el, fill, hint, notice, setHeading}
    from './dom.js';
import {counted, groupBy, largest, rounded, smallest, whole} from './format.js';
import {addGains} from './gains.js';
import {pairFigures} from './pairs.js';
import {designsOf, paretoFigure} from './pareto.js';
import {describePlace, measure, spaceOf} from './space.js';
import {numberColumn, sortableTable} from './table.js';
import {kindOf} from './units.js';

const MOST_PICKED = 12;

const isVaried = dimension => dimension.labels.length > 1;

function rangeFigure(space, name, label, unit) {
    const metric = space.metric(name);
    if (!metric)
        return false;
    const values = space.finished.map(point => measure(metric, point));
    const low = smallest(values), high = largest(values);
    return [label, [...new Set([low, high].map(rounded))].join(' to '),
            metric.isEstimate ? `${unit}, an estimate` : `a range of ${rounded(high / low)}×`];
}

function addSweepHeading({sweep, glossary}, space) {
    const {points} = sweep, failed = points.length - space.finished.length;
    const inputs = space.input.labels;
    const keys = space.varied.map(dimension => dimension.name).join(' × ');
    setHeading('sweep', sweep.gains ? 'What would help' : keys || 'Inputs compared',
               inputs.length > 4 ? counted(inputs.length, 'input') : inputs.join(' · '));
    const limitOf = point => kindOf(String(point.results.bottleneck), glossary);
    const [limit] = [...groupBy(space.finished, limitOf)].sort((a, b) => b[1].length - a[1].length);
    addFigures([
        ['Points', whole(points.length), failed ? `${whole(failed)} failed` : 'all finished'],
        rangeFigure(space, 'fps', 'Frames a second'),
        rangeFigure(space, 'area', 'Area', 'mm²'),
        rangeFigure(space, 'energy', 'Energy a frame', 'mJ'),
        limit && ['Commonest bottleneck', limit[0], `in ${counted(limit[1].length, 'point')}`],
    ]);
    if (failed)
        addToPage(notice(`The charts leave out ${counted(failed, 'point')} that failed. The ` +
                         'table of points gives the causes.'));
}

// Returns the function that shows some points' commands in `box`.
function pickerFor(box, space) {
    const dimensions = space.dimensions.filter(isVaried);
    return points => {
        fill(box, points.slice(0, MOST_PICKED).map(point => el('figure',
            el('h3', describePlace(dimensions, point).join(' · ')),
            point.error ? notice(point.error) : hint(`Its statistics are in ${point.folder}.`),
            commandBox(point.command))),
        points.length > MOST_PICKED && hint(`And ${whole(points.length - MOST_PICKED)} more.`));
        box.scrollIntoView({block: 'nearest'});
    };
}

// Each of these adds a section, and returns the function that draws a view in it.

function addCurves(dimensions) {
    const body = addSection('curves', 'Curves', 'What each key does');
    return view => {
        const free = dimensions.filter(dimension => view.free.includes(dimension));
        show(body, free.length ? el('div.columns.charts', free.map(d => curveFigure(d, view)))
            : hint('Every key is held at one value.'));
    };
}

function addPairs(dimensions) {
    const body = addSection('pairs', 'Pairs', 'How keys act together', 'Brighter is better.');
    return view => {
        const maps = pairFigures(dimensions.filter(d => view.free.includes(d)), view);
        fill(body, maps.length ? el('div.columns.charts', maps) : hint('No two keys are free.'));
    };
}

function addFronts(space) {
    const charts = el('div.stack'), commands = el('div.stack'), pick = pickerFor(commands, space);
    fill(addSection('fronts', 'Pareto fronts', 'Speed against area and energy',
        'A design is on the Pareto front if no other is both faster and cheaper. Area and energy ' +
        'are estimates for comparing designs. Choose a mark for its command.'), charts, commands);
    return view => {
        const designs = designsOf(view);
        show(charts, designs.note && hint(designs.note), el('div.columns',
            ['area', 'energy'].filter(space.metric).map(cost => paretoFigure(
                `Speed against ${cost}`, space.metric('fps'), space.metric(cost), designs, pick))));
    };
}

function addPoints({sweep}, space) {
    const placeColumn = d => (d.numbers
        ? numberColumn(d.name, point => d.numbers[d.placeOf(point)], String)
        : {title: d.name, value: point => d.labels[d.placeOf(point)]});
    const metricColumn = metric => numberColumn(metric.title, point => measure(metric, point),
                                                metric.format, {hasBar: metric.name === 'fps'});
    const outcome = ({results, error}) => (results ? `${results.bottleneck}` : `failed: ${error}`);
    const columns = [
        ...space.dimensions.filter(isVaried).map(placeColumn),
        {title: 'Bottleneck', value: outcome},
        ...space.metrics.filter(metric => !metric.isShare).map(metricColumn),
    ];
    const commands = el('div.stack'), pick = pickerFor(commands, space);
    fill(addSection('points', 'Points', 'Every point',
                    'Choose a heading to sort, and a row for the command that reproduces it.'),
         sortableTable(columns, sweep.points, point => pick([point])), commands,
         el('figure', el('h3', 'The whole sweep'), commandBox(sweep.command)));
}

// A view is the points that have every held value, and how to show them.
function addControls(space, hasCurves) {
    const dimensions = space.dimensions.filter(isVaried), held = new Map(), drawers = [];
    const splits = [...space.varied, space.input].filter(d => isVaried(d) && canBeLines(d))
        .sort((a, b) => a.isOrdered - b.isOrdered); // words make better lines than axes
    const choice = {metric: space.metrics[0], lines: splits[0]};
    const redraw = () => {
        const free = dimensions.filter(dimension => !(held.get(dimension) >= 0));
        const points = space.finished.filter(point =>
            dimensions.every(d => free.includes(d) || d.placeOf(point) === held.get(d)));
        const byPreference = splits.filter(split => free.includes(split));
        drawers.forEach(draw => draw({...choice, points, free, splits: byPreference}));
    };
    const control = (label, options, take) => chooser(label, options, value => redraw(take(value)));
    const holder = d => control(d.name, [['all', -1], ...d.labels.map((label, i) => [label, i])],
                                index => held.set(d, index));
    if (hasCurves)
        fill(addSection('view', 'View', 'What the charts show',
                        'Hold a key at one value, or see the geometric mean over its values.'),
             el('div.controls',
                control('Measure', space.metrics.map(m => [m.title, m]), m => (choice.metric = m)),
                splits.length > 1 && control('A line for each', splits.map(d => [d.name, d]),
                                             d => (choice.lines = d)),
                dimensions.map(holder)));
    return {drawers, redraw};
}

function addCharts({sweep}, space) {
    const keys = space.varied.filter(isVaried);
    const along = keys.length ? keys : [space.input].filter(isVaried);
    const hasCurves = !sweep.gains && along.length > 0;
    const {drawers, redraw} = addControls(space, hasCurves);
    if (hasCurves)
        drawers.push(addCurves(along));
    if (hasCurves && keys.length > 1)
        drawers.push(addPairs(keys));
    if (space.metric('fps') && space.metric('area') && keys.some(key => !key.isWorkload))
        drawers.push(addFronts(space));
    redraw();
}

export function showSweep(data) {
    const space = spaceOf(data.sweep, data.glossary);
    addSweepHeading(data, space);
    if (data.sweep.gains)
        addGains(data.sweep, data.glossary);
    if (space.metrics.length)
        addCharts(data, space);
    addPoints(data, space);
}
