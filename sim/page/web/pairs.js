// A sweep's heat maps: one table for each pair of dimensions.
import {scaleColor, scaleLegend} from './colors.js';
import {el, titled, withProperties, withStyle} from './dom.js';
import {compact, groupBy, largest, roughPercent, smallest} from './format.js';
import {average, averagingNote} from './space.js';

const MOST_COLUMNS = 8, MOST_ROWS = 12;

// Neighbouring values share a band where there are too many.
function bandsOf({labels, placeOf}, most) {
    const size = Math.ceil(labels.length / most);
    const names = Array.from({length: Math.ceil(labels.length / size)}, (_, band) => {
        const own = labels.slice(band * size, (band + 1) * size);
        return own.length > 1 ? `${own[0]}–${own[own.length - 1]}` : own[0];
    });
    return {names, bandOf: point => Math.floor(placeOf(point) / size)};
}

function heatCell(value, share, metric) {
    if (!Number.isFinite(value))
        return el('td', '–');
    const cell = el('td', (metric.isShare ? roughPercent : compact)(value));
    withStyle(cell,
              {background: `rgb(${scaleColor(share)})`, color: share > 0.45 ? '#000' : '#fff'});
    return withProperties(cell, {title: metric.format(value)});
}

function pairFigure(pair, {points, metric, free}) {
    const [down, across] = pair[1].labels.length > Math.max(MOST_COLUMNS, pair[0].labels.length)
        ? [pair[1], pair[0]] : pair;
    const rows = bandsOf(down, MOST_ROWS), columns = bandsOf(across, MOST_COLUMNS);
    const cellOf = point => rows.bandOf(point) * MOST_COLUMNS + columns.bandOf(point);
    const cells = new Map(
        [...groupBy(points, cellOf)].map(([place, own]) => [place, average(metric, own)]));
    const low = smallest([...cells.values()]), high = largest([...cells.values()]);
    const [worst, best] = metric.isGood ? [low, high] : [high, low];
    const shareOf = value => (high - low > 1e-9 * high ? (value - worst) / (best - worst) : 0.5);
    const heading = name => withProperties(el('th', name), {title: name});
    const table = el('table.grid',
        el('thead', el('tr', el('th'), columns.names.map(heading))),
        el('tbody', rows.names.map((name, row) => el('tr', heading(name), columns.names.map(
            (_, column) => cells.get(row * MOST_COLUMNS + column)).map(
            value => heatCell(value, shareOf(value), metric))))));
    return titled(`${down.name} ↓ and ${across.name} →`, averagingNote(free, pair, points), table,
                  scaleLegend(metric.format(worst), metric.format(best), metric.title));
}

export function pairFigures(dimensions, view) {
    return dimensions.flatMap((first, index) =>
        dimensions.slice(index + 1).map(second => pairFigure([first, second], view)));
}
