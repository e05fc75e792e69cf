// What a run's statistics say about its units. Copies of a unit are shown as one.
import {factTable} from './dom.js';
import {groupBy, mean, sum, whole} from './format.js';

export const STATES = ['busy', 'stalled', 'starved'];

// A copy's name is its kind's with a number, but a kind's own name can end in one, as l2 does.
export function kindOf(unit, glossary) {
    return Object.keys(glossary).find(
        kind => unit.startsWith(kind) && /^_?\d*$/.test(unit.slice(kind.length))) || unit;
}

// The glossary says either what a unit does or what it is.
export const predicateOf = ({purpose}) => purpose.replace(/^(a|an|the) /, 'is $&');

// In pipeline order. Each has its copies' mean share of the cycles in each state.
export function unitKinds(stats, glossary) {
    const copies = groupBy(Object.keys(stats.units), unit => kindOf(unit, glossary));
    return [...copies].map(([name, units]) => ({
        name,
        units,
        label: units.length > 1 ? `${name} ×${units.length}` : name,
        isBottleneck: units.includes(stats.bottleneck),
        ...(glossary[name] || {purpose: 'is unknown here', parameters: {}, counters: {}}),
        ...Object.fromEntries(STATES.map(state =>
            [state, mean(units.map(unit => stats.units[unit][state])) / stats.cycles])),
    }));
}

export function parameterTable(kind, stats) {
    return factTable(Object.entries(stats.config[kind.name] || {}).map(([name, value]) =>
        [`${kind.name}.${name}`, String(value), kind.parameters[name]]));
}

export function counterTable(kind, stats) {
    const names = Object.keys(stats.units[kind.units[0]]).filter(name => !STATES.includes(name));
    return factTable(names.map(name =>
        [name, whole(sum(kind.units.map(unit => stats.units[unit][name]))), kind.counters[name]]));
}

export const dramBytes = traffic => traffic.dram_read_bytes + traffic.dram_write_bytes;
export const secondsOf = stats => stats.cycles / (1e6 * stats.config.gpu.clock_mhz);

// `run` has `stats` and `finished_frames`. A partial run's totals belong to no number of frames.
export function headlineNumbers({stats, finished_frames: finished}) {
    const frames = stats.partial ? NaN : finished, estimates = stats.estimates || {};
    return {
        fps: frames / secondsOf(stats),
        frameCycles: stats.cycles / frames,
        frameBytes: dramBytes(stats.memory) / frames,
        area: estimates.area_mm2,
        frameEnergy: estimates.energy_mj / frames,
    };
}
