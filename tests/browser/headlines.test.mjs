// What the page says first, as a browser without JavaScript shows it.

import assert from 'node:assert/strict';
import { records, sh, shows, tab, testPage } from './harness.mjs';

const QUICK = '--without memory,timeline';
const testWords = (name, options, body) =>
    testPage(name, `${options} ${QUICK}`, body, { scripts: false });
const text = async selector => (await tab.property(selector, 'innerText')).replace(/\s+/g, ' ');
const top = selector => tab.property(selector, 'offsetTop');

testWords('the step and the first finding are on the first screen', '"$DEMO"', async () => {
    const parts = ['#step-tile', '.findings li', '#path', '#headlines', '#steps'];
    let above = 0;
    for (const part of parts) {
        assert.ok((await top(part)) > above, part);
        above = await top(part);
    }
    assert.ok((await top('.findings li')) < 600);
});

testWords('each finding has its gain, its remedy and a command that runs', '"$DEMO"', async () => {
    const findings = records('prof-advise "$DEMO" -c +gain_pct');
    assert.ok(findings.length > 1);
    for (const [column, selector] of [
        ['finding', '.finding'],
        ['remedy', '.remedy'],
        ['command', '.findings .pipeline'],
    ])
        assert.deepEqual(
            await tab.texts(selector),
            findings.map(finding => finding[column]),
        );
    const [figures, worths] = [await tab.texts('.worth strong'), await tab.texts('.worth')];
    findings.forEach(({ gain_us, gain_pct, stake_us, stake_pct }, i) => {
        shows(figures[i], gain_pct ?? stake_pct);
        shows(worths[i].replace(/.*(gain|stake)/s, ''), gain_us ?? stake_us);
        assert.match(worths[i], gain_us === null ? /at stake/ : /to gain/);
    });
    assert.notEqual(sh((await tab.texts('.findings .pipeline'))[0]), '');
});

testWords('train-4rank: the smaller findings unfold', '"$SAMPLES/train-4rank"', async () => {
    const findings = records('prof-advise "$SAMPLES/train-4rank"').map(({ finding }) => finding);
    assert.deepEqual(await tab.texts('#findings > .findings .finding'), findings.slice(0, 4));
    assert.ok(!(await text('#findings')).includes(findings.at(-1)));
    await tab.click('#later-findings summary');
    assert.deepEqual(await tab.texts('.finding'), findings);
    assert.ok((await text('#findings')).includes(findings.at(-1)));
    assert.doesNotMatch(await text('#findings'), /could not run/);
    await tab.click('#unchecked summary');
    assert.match(await text('#findings'), /loader could not run/);
});

sh(`{ echo step,name,type,core,start_us,duration_us
      seq 0 9 | awk '{ print "1,k,Conv,AI_CORE," 100 * $1 ",100" }'; } >healthy.csv`);

testWords('a healthy profile says so, and which rules could not run', 'healthy.csv', async () => {
    assert.deepEqual(await tab.texts('.findings li'), []);
    assert.match(await text('#findings'), /is healthy.*\bwait, .*could not run/);
});

testWords("the critical path is prof-replay's", '"$DEMO"', async () => {
    const path = records('prof-replay path "$DEMO"');
    assert.deepEqual(
        await tab.texts('#path .meters code'),
        path.map(({ kind }) => kind),
    );
    (await tab.texts('#path .meters strong')).forEach((figures, i) => {
        shows(figures.split(' · ')[0], path[i].time_us);
        shows(figures.split(' · ')[1], path[i].share_pct);
    });
});

testWords('train-4rank: who only waits is not blamed', '"$SAMPLES/train-4rank" -r 0,1', async () => {
    assert.match(await text('#straggler-tile'), /Pipeline stages The stage of rank 3 .* all ranks/);
    assert.match(await text('#kernel-tile'), /no kernels in rank 1/);
});

sh('prof-export comm "$DEMO" -r 0,1,3 >part.csv');

testWords('no rank is blamed when some are missing', 'part.csv', async () => {
    assert.match(await text('#straggler-tile'), /Not known .*ranks are missing/);
});

sh(`prof-export kernels "$DEMO" -w '.core != "COMMUNICATION"' |
    prof-table --csv --jq 'del(.step)' >unmarked.csv`);

testPage('an unmarked capture is not called a step', 'unmarked.csv -s 910B', async () => {
    assert.deepEqual(await tab.texts('#step-tile h3'), ['The capture lasts']);
    assert.doesNotMatch(await text('body'), /(?<![-_.])\bstep\b(?![_(])/i);
    assert.ok(!(await tab.texts('nav a')).includes('Steps'));
});

testWords('the prediction has its step and its caveats', '"$DEMO" -s 910B --step 2', async () => {
    assert.match(await text('#prediction'), /Step 2 took .* estimates .* waiting for other ranks/);
});

sh(`printf '%s\\n' '#steps' step,computing_us,comm_exposed_us,free_us 1,80,0,20 \\
        '#calls' step,level,name,start_us,duration_us 1,acl,aclrtSync,0,7 >old.csv
    printf '%s\\n' '#steps' step,computing_us,comm_exposed_us,free_us {1,2},80,0,45 \\
        '#calls' step,level,name,start_us,duration_us {1,2},acl,aclrtSync,0,7 \\
        1,runtime,StreamSynchronize,0,6 >new.csv`);

testWords('a baseline leads, with no false change', 'new.csv -b old.csv --per-step', async () => {
    assert.deepEqual(await tab.texts('.tiles a:first-child .worse'), ['+25.00%']);
    assert.equal((await tab.texts('h2'))[0], 'Changes');
    assert.match(await text('#overall-table'), /step 100.00 us 125.00 us 25.00 us 25.00%/);
    assert.match(await text('#changed-calls-table'), /aclrtSync both 7.00 us 7.00 us/);
    assert.doesNotMatch(await text('body'), /prof-report\.\w{6}/);
    assert.doesNotMatch(await text('#changes'), /StreamSynchronize/);
});

testWords('operators, lines and causes have their tables', '"$DEMO"', async () => {
    for (const [table, question, key] of [
        ['operators', 'prof-kernels', 'op'],
        ['sources', 'prof-kernels', 'source'],
        ['causes', 'prof-steps gaps', 'cause'],
    ]) {
        const [first] = records(`${question} "$DEMO" --by ${key}`);
        const cells = await tab.texts(`#${table}-table tbody tr:first-child td`);
        assert.equal(cells[0], first[key]);
        shows(cells[2], first.total_us);
    }
});
