// The bottleneck in plain words. The simulator has named it; this says what the numbers add.
import {legend, themeColor} from './colors.js';
import {stateBar} from './diagram.js';
import {code, el, folded, titled} from './dom.js';
import {groupBy, listed, roughPercent, sum, times} from './format.js';
import {STATES, kindOf, parameterTable, predicateOf} from './units.js';

const SATURATED = 0.75, LEAST_PHASE = 0.05, BUSIEST_SHOWN = 5;
const TIE = 0.02; // as in the simulator's rule

const isOutdone = (others, busy) => others.some(other => (1 - TIE) * other.busy > busy);

function describeLoad(limit, others, busy) {
    const load = `It was busy in ${roughPercent(busy)} of the cycles`;
    if (isOutdone(others, busy))
        return `${load}, less than others were. But they waited for it: its latency sets the pace.`;
    if (busy >= SATURATED)
        return `${load}, so it sets the pace.`;
    return `${load}. As no unit was busy throughout, ${limit.name} is not the only limit: work ` +
        'comes in phases with different limits, or too little is in flight to hide latencies.';
}

// Units that are as busy may share the bottleneck's width, so they say nothing about its gain.
function describeHeadroom(others, busy) {
    const level = others.filter(other => other.busy >= (1 - TIE) * busy).map(other => other.name);
    const [next] = others;
    if (level.length)
        return !isOutdone(others, busy) && el('p', `As busy ${level.length > 1 ? 'are' : 'is'} ` +
            `${listed(level)}, which may only keep its pace, or may be the next limit.`);
    return next && next.busy > 0 &&
        el('p', 'The next busiest is ', code(next.name), `, at ${roughPercent(next.busy)}. While ` +
           `it has that much to do, the run can get at most ${times(1 / next.busy)} as fast.`);
}

function describePhases(draws, glossary) {
    const cyclesOf = list => sum(list.map(draw => draw.cycles)), all = cyclesOf(draws);
    const byUnit = groupBy(draws, draw => draw.bottleneck);
    const phases = [...groupBy(byUnit, ([unit]) => kindOf(unit, glossary))]
        .map(([name, units]) => ({name, share: sum(units.map(([, own]) => cyclesOf(own))) / all}))
        .filter(phase => phase.share >= LEAST_PHASE).sort((a, b) => b.share - a.share);
    return phases.length > 1 && el('p', 'The limit changes from draw to draw: ', phases.map(
        ({name, share}, i) => [i ? ', ' : '', code(name), ` for ${roughPercent(share)}`]),
    " of the draws' cycles.");
}

function busiestUnits(ranked) {
    return titled('The busiest units', false, el('table', el('tbody',
        ranked.slice(0, BUSIEST_SHOWN).map(kind => el('tr', el('td', kind.label),
            el('td.number', roughPercent(kind.busy)), el('td.wide', stateBar(kind)))))),
    legend(STATES.map(state => [themeColor(state), state])));
}

export function verdict({stats, glossary}, kinds, draws) {
    const limit = kinds.find(kind => kind.isBottleneck);
    if (!limit)
        return [];
    const ranked = [...kinds].sort((a, b) => b.busy - a.busy);
    const others = ranked.filter(kind => kind !== limit);
    const busy = stats.units[stats.bottleneck].busy / stats.cycles;
    const copies = limit.units.length > 1 ? ` (one of ${limit.units.length})` : '';
    return [
        el('p', code(stats.bottleneck), `${copies} ${predicateOf(limit)}. `,
           describeLoad(limit, others, busy)),
        describeHeadroom(others, busy),
        describePhases(draws, glossary),
        busiestUnits(ranked),
        folded(`The parameters of ${limit.name}`, parameterTable(limit, stats)),
    ];
}
