// The pipeline as a diagram. Units snake through a grid in the pipeline's order. Neighbours are
// joined directly; other links run in the gutters, where those to one unit share a lane.
import {legend, themeColor} from './colors.js';
import {addSection, el, fill, folded, hint, titled, withProperties, withStyle} from './dom.js';
import {percent, roughPercent} from './format.js';
import {STATES, counterTable, parameterTable, predicateOf} from './units.js';

const BOX_HEIGHT = 56, ROW_GAP = 40, COLUMN_PITCH = 180;

function svgElement(tag, attributes, ...children) {
    const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    return fill(made, children);
}

// One for each pair of kinds between which anything moved. `from` is the earlier in the pipeline.
function wiresBetween(kinds, {wiring, stats}) {
    const wires = new Map();
    for (const link of wiring) {
        const ends = [link.from, link.to].map(unit => kinds.findIndex(k => k.units.includes(unit)));
        const moved = ((stats.links || {})[link.from] || {})[link.port];
        if (!moved || ends.includes(-1) || ends[0] === ends[1])
            continue;
        const from = Math.min(...ends), to = Math.max(...ends), key = `${from} ${to}`;
        wires.set(key, {...wires.get(key), from, to, [ends[0] === from ? 'on' : 'back']: true});
    }
    return [...wires.values()];
}

const isWired = (wires, index) => wires.some(wire => wire.from === index || wire.to === index);

// A unit that works without any link is served directly by the one before it, as DRAM is.
function directWires(kinds, wires) {
    return [...kinds.keys()].filter(to => to > 0 && kinds[to].busy > 0 && !isWired(wires, to))
        .map(to => ({from: to - 1, to, on: true, back: true}));
}

class Grid {
    constructor(width, count) {
        this.columns = Math.max(2, Math.floor(width / COLUMN_PITCH));
        this.gap = this.columns > 2 ? 32 : 20;
        this.boxWidth = (width - this.gap) / this.columns - this.gap;
        this.height = Math.ceil(count / this.columns) * (BOX_HEIGHT + ROW_GAP);
        this.lanes = new Map();
    }

    box(index) {
        const row = Math.floor(index / this.columns), step = index % this.columns;
        const column = row % 2 ? this.columns - 1 - step : step;
        return {row, column, x: this.gap + column * (this.boxWidth + this.gap),
                y: row * (BOX_HEIGHT + ROW_GAP) + 4};
    }

    // A share of the gutter's width. It is final once every wire has asked.
    lane(gutter, owner) {
        const owners = [...new Set(this.lanes.get(gutter)).add(owner)];
        this.lanes.set(gutter, owners);
        return (owners.indexOf(owner) + 1) / (owners.length + 1);
    }

    below(row, owner) {
        const margin = 6; // for arrowheads
        return this.box(row * this.columns).y + BOX_HEIGHT + margin +
            (ROW_GAP - 2 * margin) * this.lane(`below ${row}`, owner);
    }

    before(column, owner) {
        return column * (this.boxWidth + this.gap) +
            this.gap * this.lane(`before ${column}`, owner);
    }

    route({from, to}) {
        const a = this.box(from), b = this.box(to), width = this.boxWidth;
        const bottom = a.y + BOX_HEIGHT, middle = a.y + BOX_HEIGHT / 2;
        if (a.row === b.row && to === from + 1)
            return a.x < b.x ? [[a.x + width, middle], [b.x, middle]]
                : [[a.x, middle], [b.x + width, middle]];
        if (a.column === b.column && b.row === a.row + 1)
            return [[a.x + width / 2, bottom], [a.x + width / 2, b.y]];
        const leave = a.x + width * (0.05 + 0.4 * this.lane(`leaving ${from}`, to));
        const enter = b.x + 0.75 * width, out = this.below(a.row, to);
        const start = [[leave, bottom], [leave, out]];
        if (b.row <= a.row + 1)
            return [...start, [enter, out], [enter, b.row === a.row ? bottom : b.y]];
        const down = this.before(b.column + (a.column >= b.column), to);
        const across = this.below(b.row - 1, to);
        return [...start, [down, out], [down, across], [enter, across], [enter, b.y]];
    }
}

function arrowhead([fromX, fromY], [x, y]) {
    const dx = 4 * Math.sign(x - fromX), dy = 4 * Math.sign(y - fromY);
    return `M${x - 1.3 * dx - dy},${y - 1.3 * dy - dx}L${x},${y}` +
        `L${x - 1.3 * dx + dy},${y - 1.3 * dy + dx}`;
}

function wirePath(wire, points, chosen) {
    const heads = [wire.on && arrowhead(...points.slice(-2)),
                   wire.back && arrowhead(points[1], points[0])];
    const look = [wire.from, wire.to].includes(chosen) ? 'lit'
        : wire.to === wire.from + 1 ? 'main' : '';
    const d = `M${points.join('L')}${heads.filter(Boolean).join('')}`;
    return svgElement('path', {class: `wire ${look}`, d});
}

export function stateBar(kind) {
    return el('span.states', ['busy', 'stalled'].map(state =>
        withStyle(el(`i.${state}`), {width: `${100 * kind[state]}%`})));
}

export function stateLegend() {
    const meanings = ['busy', 'stalled: waits for room, a result or memory', 'starved: no work'];
    return legend(STATES.map((state, i) => [themeColor(state), meanings[i]]));
}

const stateShares = kind => STATES.map(state => `${percent(kind[state])} ${state}`).join(', ');

function unitBox(kind, isUsed) {
    const load = kind.isBottleneck ? `bottleneck, ${roughPercent(kind.busy)}`
        : isUsed ? `${roughPercent(kind.busy)} busy` : 'unused';
    const look = kind.isBottleneck ? '.limit' : isUsed ? '' : '.idle';
    return withProperties(
        el(`button.unit${look}`, el('b', kind.label), el('span.load', load), stateBar(kind)),
        {title: `${kind.purpose}\n${stateShares(kind)}`});
}

function unitDetails(kind, stats) {
    return [el('p', el('b', kind.label), ` ${predicateOf(kind)}: ${stateShares(kind)}.`),
            el('div.columns', titled('Counters', kind.units.length > 1 && 'Of all copies together',
                                     counterTable(kind, stats)),
               titled('Parameters', 'For --set', parameterTable(kind, stats)))];
}

function drawDiagram(area, boxes, wires, chosen) {
    const grid = new Grid(area.clientWidth, boxes.length);
    wires.forEach(wire => grid.route(wire)); // counts the lanes
    fill(area.firstChild, wires.map(wire => wirePath(wire, grid.route(wire), chosen))
        .sort((a, b) => a.classList.contains('lit') - b.classList.contains('lit')));
    area.style.height = `${grid.height}px`;
    boxes.forEach((box, index) => {
        const {x, y} = grid.box(index);
        box.ariaPressed = index === chosen;
        withStyle(box, {left: `${x}px`, top: `${y}px`, width: `${grid.boxWidth}px`,
                        height: `${BOX_HEIGHT}px`});
    });
}

export function addPipeline(data, kinds) {
    const links = wiresBetween(kinds, data), wires = [...links, ...directWires(kinds, links)];
    const boxes = kinds.map(
        (kind, index) => unitBox(kind, kind.busy > 0 || isWired(wires, index)));
    const area = el('div.diagram', svgElement('svg', {'aria-hidden': true}), boxes);
    const details = el('div.stack', hint('Faint lines are side links. Choose a unit for its ' +
                                         'links, counters and parameters.'));
    const everything = folded('Every parameter', el('div.stack', Object.keys(data.stats.config).map(
        name => parameterTable({name, parameters: {}, ...data.glossary[name]}, data.stats))));
    fill(addSection('pipeline', 'Pipeline', 'The pipeline',
                    'How each unit spent the cycles of the run. Copies of a unit show their mean.'),
         stateLegend(), area, details, everything);

    let chosen = -1;
    const draw = () => drawDiagram(area, boxes, wires, chosen);
    boxes.forEach((box, index) => Object.assign(box, {
        onpointerenter: () => drawDiagram(area, boxes, wires, index),
        onpointerleave: draw,
        onclick() {
            chosen = index;
            fill(details, unitDetails(kinds[index], data.stats));
            draw();
        },
    }));
    draw();
    new ResizeObserver(() => requestAnimationFrame(draw)).observe(area);
}
