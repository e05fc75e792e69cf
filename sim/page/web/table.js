// A table that sorts and searches any number of rows, and shows one page of them.
import {button, el, fill, withProperties, withStyle} from './dom.js';
import {largest, whole} from './format.js';

const PAGE_ROWS = 20;
const NAME_ORDER = new Intl.Collator('en', {numeric: true});

// A column has a `title` and a `value` for each row. With a `format` it holds numbers, and with
// `hasBar` it draws them too. `meaning` explains it.
export function numberColumn(title, value, format = whole, more = {}) {
    return {title, value, format, ...more};
}

// Rows without a number come last, either way.
function sortedRows(rows, column, sign) {
    const values = rows.map(column.value);
    const lacks = i => !Number.isFinite(values[i]);
    const order = column.format
        ? (a, b) => lacks(a) - lacks(b) || sign * (values[a] - values[b]) || 0
        : (a, b) => sign * NAME_ORDER.compare(values[a], values[b]);
    return [...rows.keys()].sort(order).map(i => rows[i]);
}

class Table {
    constructor(columns, rows, onPick) {
        Object.assign(this, {columns, rows, onPick, sorted: rows, search: '', first: 0});
        this.peaks = columns.map(column => column.hasBar && largest(rows.map(column.value)));
        this.headings = columns.map(column => this.heading(column));
        this.body = el('tbody');
        this.place = el('span.hint');
        this.back = button('Previous', () => this.turnTo(this.first - PAGE_ROWS));
        this.on = button('Next', () => this.turnTo(this.first + PAGE_ROWS));
        this.element = el('div.stack',
            el('div.scroll', el('table.sortable', el('thead', el('tr', this.headings)), this.body)),
            rows.length > PAGE_ROWS &&
                el('div.pager', this.place, this.searchBox(), this.back, this.on));
    }

    heading(column) {
        const sort = withProperties(el('button', column.title), {title: column.meaning || ''});
        sort.onclick = () => this.sortBy(column);
        return el(column.format ? 'th.number' : 'th', sort);
    }

    searchBox() {
        const oninput = event => {
            this.search = event.target.value.toLowerCase();
            this.refresh();
        };
        return withProperties(el('input'), {type: 'search', placeholder: 'Search names', oninput});
    }

    // Numbers begin with the largest, and names with the first.
    sortBy(column) {
        const heading = this.headings[this.columns.indexOf(column)];
        const descends = heading.ariaSort ? heading.ariaSort === 'ascending' : column.format;
        this.headings.forEach(other => other.removeAttribute('aria-sort'));
        heading.ariaSort = descends ? 'descending' : 'ascending';
        this.sorted = sortedRows(this.rows, column, descends ? -1 : 1);
        this.refresh();
    }

    refresh() {
        const names = this.columns.filter(column => !column.format);
        const matches = row =>
            names.some(column => column.value(row).toLowerCase().includes(this.search));
        this.found = this.search ? this.sorted.filter(matches) : this.sorted;
        this.turnTo(0);
    }

    cell(row, index) {
        const column = this.columns[index], value = column.value(row);
        if (!column.format)
            return withProperties(el('td', value), {title: value});
        if (!column.hasBar)
            return el('td.number', column.format(value));
        return withStyle(el('td.number.bar', column.format(value)),
                         {'--share': `${100 * value / this.peaks[index] || 0}%`});
    }

    line(row) {
        const line = el('tr', this.columns.map((_, index) => this.cell(row, index)));
        return !this.onPick ? line : withProperties(line, {
            tabIndex: 0,
            onclick: () => this.onPick(row),
            onkeyup: event => event.key === 'Enter' && this.onPick(row),
        });
    }

    turnTo(first) {
        const count = this.found.length, end = Math.min(first + PAGE_ROWS, count);
        this.first = first;
        fill(this.body, this.found.slice(first, end).map(row => this.line(row)));
        fill(this.place,
             count ? `${whole(first + 1)} to ${whole(end)} of ${whole(count)}` : 'None');
        this.back.disabled = first === 0;
        this.on.disabled = end === count;
    }
}

// Columns that are false are left out. The one with `sortsFirst` gives the first order.
export function sortableTable(columns, rows, onPick) {
    const table = new Table(columns.filter(Boolean), rows, onPick);
    const first = table.columns.find(column => column.sortsFirst);
    if (first)
        table.sortBy(first);
    else
        table.refresh();
    return table.element;
}
