// Reads the page's data, and shows the kind of report that it is for.
import {showComparison} from './comparison.js';
import {addToPage, fill, notice} from './dom.js';
import {showRun} from './run.js';
import {showSweep} from './sweep.js';

async function showReport() {
    const data = JSON.parse(document.getElementById('data').textContent);
    fill(document.getElementById('origin'),
         `Made by Rastrum ${data.version}, a cycle-level simulator of a GPU's graphics pipeline.`);
    try {
        await (data.sweep ? showSweep : data.diff ? showComparison : showRun)(data);
    } catch (error) {
        addToPage(notice(`The rest of the report cannot be shown: ${error.message}`));
        throw error;
    } finally {
        document.body.setAttribute('data-shown', true);
    }
}

showReport();
