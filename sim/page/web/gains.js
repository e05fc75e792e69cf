// "What would help": the measured gain of doubling each resource.
import {axis, barChart, show} from './charts.js';
import {SERIES_COLORS} from './colors.js';
import {addSection, chooser, code, el, factTable, fill, folded, notice} from './dom.js';
import {groupBy, inputName, listed, percent, rounded, signedPercent, times} from './format.js';
import {numberColumn, sortableTable} from './table.js';

const MOST_BARS = 10, LEAST_GAIN = 0.005;

// No resource is free: where the area stays the same, the estimates lack a price for it.
const addedArea = row => row.area_mm2_added || NaN;
const priceOf = row => (addedArea(row) ? `an estimated ${rounded(addedArea(row))} mm²`
    : 'an area that has no estimate');
const gainOf = row => row.speedup - 1;
const gainForArea = row => gainOf(row) / addedArea(row);

function unhelpedNotices(unhelped) {
    return [...groupBy(unhelped, row => row.bottleneck)].map(([unit, rows]) => notice(
        `The bottleneck of ${listed(rows.map(row => row.input))} is `, code(unit),
        ', but no doubling of its own resources helps.'));
}

function advice(helpful) {
    if (!helpful.length)
        return el('p', 'No one doubling gains half a percent. Several limits act together, or ' +
                  'the limit is one that cannot be doubled.');
    const tell = row => [code(row.resource), ` from ${row.from} to ${row.to}: ` +
        `${percent(gainOf(row))} faster for ${priceOf(row)}.`];
    const [thriftiest] =
        helpful.filter(gainForArea).sort((a, b) => gainForArea(b) - gainForArea(a));
    return [el('p', el('b', 'The largest gain'), ' is ', tell(helpful[0])),
            thriftiest && thriftiest !== helpful[0] &&
                el('p', el('b', 'The most for its area'), ' is ', tell(thriftiest))];
}

function gainTable(gains, glossary) {
    const meaningOf = key => {
        const [kind, name] = key.split('.');
        return glossary[kind] && glossary[kind].parameters[name] || '';
    };
    return sortableTable([
        {title: 'Resource', value: row => row.resource},
        numberColumn('From', row => row.from),
        numberColumn('To', row => row.to),
        numberColumn('Speed', row => row.speedup, times, {sortsFirst: true}),
        numberColumn('Added mm² (estimate)', addedArea, rounded),
        numberColumn('Gain for 1 mm²', gainForArea, signedPercent),
        {title: 'Meaning', value: row => meaningOf(row.resource)},
    ], gains);
}

export function addGains(sweep, glossary) {
    const {gains, mean_gains: means, not_doubled: skipped = [], unhelped = []} = sweep;
    const rankings = [...groupBy(gains, row => inputName(row.input))];
    if (means)
        rankings.unshift(['All inputs, by the geometric mean', means]);
    const body = el('div.stack');
    const draw = ranking => {
        const helpful = ranking.filter(row => gainOf(row) >= LEAST_GAIN);
        const best = helpful.slice(0, MOST_BARS);
        const bars = {
            data: best.map(row => 100 * gainOf(row)),
            notes: best.map(row => percent(gainOf(row)) +
                (addedArea(row) ? `, ${rounded(addedArea(row))} mm²` : '')),
            backgroundColor: SERIES_COLORS[0],
        };
        show(body, advice(helpful),
             best.length > 0 && barChart('gains', best.map(row => row.resource), [bars],
                                         axis('Speed gained, %'), gain => percent(gain / 100)),
             folded(`All ${ranking.length} resources`, gainTable(ranking, glossary)));
    };
    fill(addSection('gains', 'Gains', 'The gain from doubling each resource',
                    'Each was doubled on its own, and the input simulated again. The area that ' +
                    'this adds is an estimate.'),
         unhelpedNotices(unhelped),
         rankings.length > 1 && el('div.controls', chooser('Input', rankings, draw)), body,
         skipped.length > 0 && folded(`${skipped.length} could not be doubled`, factTable(
             skipped.map(row => [row.resource, String(row.from), row.reason]))));
    draw(rankings.length ? rankings[0][1] : []);
}
