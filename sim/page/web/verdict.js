// The bottleneck in plain words. The simulator has named it; this says what the numbers add.
import {legend, themeColor} from './colors.js';
import {stateBar} from './diagram.js';
import {code, el, folded, titled} from './dom.js';
import {groupBy, roughPercent, sum, times} from './format.js';
import {STATES, kindOf, parameterTable, predicateOf} from './units.js';

const SATURATED = 0.75, LEAST_PHASE = 0.05, BUSIEST_SHOWN = 5;

function describeLoad(limit, others, busy) {
    const load = `It was busy in ${roughPercent(busy)} of the cycles`;
    if (busy >= SATURATED)
        return `${load}, so it sets the pace.`;
    if (others.some(other => other.busy > busy))
        return `${load}, less than others were. But they waited for it: its latency sets the pace.`;
    return `${load}. As no unit was busy throughout, ${limit.name} is not the only limit: work ` +
        'comes in phases with different limits, or too little is in flight to hide latencies.';
}

function describeHeadroom(next, busy) {
    return next && next.busy > 0 && next.busy <= busy &&
        el('p', 'The next busiest is ', code(next.name), `, at ${roughPercent(next.busy)}. ` +
           `Unless it is relieved too, the run can get at most ${times(1 / next.busy)} as fast.`);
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
        describeHeadroom(others[0], busy),
        describePhases(draws, glossary),
        busiestUnits(ranked),
        folded(`The parameters of ${limit.name}`, parameterTable(limit, stats)),
    ];
}
