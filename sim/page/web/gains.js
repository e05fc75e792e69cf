// "What would help": the measured gain of doubling each resource.
import {axis, barChart, show} from './charts.js';
import {SERIES_COLORS} from './colors.js';
import {addSection, chooser, code, el, factTable, fill, folded} from './dom.js';
import {groupBy, inputName, percent, signedPercent, times} from './format.js';
import {numberColumn, sortableTable} from './table.js';

const MOST_BARS = 10, LEAST_GAIN = 0.005, LEAST_AREA = 1e-6;

const areaText = area => area.toFixed(3);
const gainOf = row => row.speedup - 1;
const gainForArea = row =>
    (row.area_mm2_added > LEAST_AREA ? gainOf(row) / row.area_mm2_added : NaN);

function advice(helpful) {
    if (!helpful.length)
        return el('p', 'No one doubling gains half a percent. Several limits act together, or ' +
                  'the limit is one that cannot be doubled.');
    const tell = row => [code(row.resource), ` from ${row.from} to ${row.to}: ` +
        `${percent(gainOf(row))} faster for an estimated ${areaText(row.area_mm2_added)} mm².`];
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
        numberColumn('Added mm² (estimate)', row => row.area_mm2_added, areaText),
        numberColumn('Gain for 1 mm²', gainForArea, signedPercent),
        {title: 'Meaning', value: row => meaningOf(row.resource)},
    ], gains);
}

export function addGains({gains, mean_gains: means, not_doubled: skipped = []}, glossary) {
    const rankings = [...groupBy(gains, row => inputName(row.input))];
    if (means)
        rankings.unshift(['All inputs, by the geometric mean', means]);
    const body = el('div.stack');
    const draw = ranking => {
        const helpful = ranking.filter(row => gainOf(row) >= LEAST_GAIN);
        const best = helpful.slice(0, MOST_BARS);
        const bars = {
            data: best.map(row => 100 * gainOf(row)),
            notes: best.map(row => `${percent(gainOf(row))}, ${areaText(row.area_mm2_added)} mm²`),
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
         rankings.length > 1 && el('div.controls', chooser('Input', rankings, draw)), body,
         skipped.length > 0 && folded(`${skipped.length} could not be doubled`, factTable(
             skipped.map(row => [row.resource, String(row.from), row.reason]))));
    draw(rankings.length ? rankings[0][1] : []);
}
