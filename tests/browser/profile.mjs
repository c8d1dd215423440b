// profile.mjs - small profiles in PyTorch's files, with the cases that the explorer must get right.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './harness.mjs';

const NAMES = ['aten::empty', 'aten::Add', 'aten::add_', 'cann::MatMul', 'aten::view, "100%"'];
const TENSORS = 700;
const MIB = 1024;
const START_US = 1700000000000000;

const cell = value => (/[",\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
const stamp = us => (us === null ? '' : `${START_US + us}.250\t`);

export function writeTable(run, rank, file, header, rows) {
    const directory = join(scratch, run, `rank${rank}_ascend_pt`, 'ASCEND_PROFILER_OUTPUT');
    mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, '..', `profiler_info_${rank}.json`), `{"rank_id": ${rank}}\n`);
    writeFileSync(
        join(directory, file),
        [header, ...rows.map(row => row.map(cell).join(','))].map(line => `${line}\n`).join(''),
    );
}

// The first tensor is older than the capture, every 50th is never released, and every 7th has no
// stream. Sizes are in KiB and times in microseconds.
function inventTensors(seed, names) {
    const random = below => (seed = (seed * 48271) % 2147483647) % below;
    return Array.from({ length: TENSORS }, (_, i) => ({
        name: names[random(names.length)],
        size: (1 + random(2 ** random(16))) / 2,
        start: i ? 400 * i : null,
        end: i % 50 === 49 ? null : 400 * (i + random(120)) + 1 + random(398),
        stream: i % 7 === 6 ? '' : 2 + 3 * (i % 2),
    }));
}

function writeMemory(run, rank, tensors) {
    const device = `NPU:${rank + 4}`;
    let held = 200 * MIB;
    const events = tensors
        .flatMap(({ start, end, size, stream }) => [
            [start, size, stream],
            [end, -size, stream],
        ])
        .filter(([at]) => at !== null);
    const rows = events
        .sort((a, b) => a[0] - b[0])
        .flatMap(([at, change, stream]) => {
            held += change;
            const figures = [held / MIB, 400 + 20 * Math.floor(at / 1e5), held / MIB - 8];
            return ['PTA', 'PTA+GE'].map(part => [part, stamp(at), ...figures, stream, device]);
        });
    writeTable(
        run,
        rank,
        'memory_record.csv',
        'Component,Timestamp(us),Total Allocated(MB),' +
            'Total Reserved(MB),Total Active(MB),Stream Ptr,Device Type',
        [
            ...[0, 1, 2].map(i => ['APP', stamp(1e5 * i), '', 500 + 10 * i + rank, '', '', device]),
            ...rows,
        ],
    );
    writeTable(
        run,
        rank,
        'operator_memory.csv',
        'Name,Size(KB),Allocation Time(us),Release Time(us),Duration(us),Stream Ptr,Device Type',
        tensors.map(({ name, size, start, end, stream }) => [
            name,
            size,
            stamp(start),
            stamp(end),
            start === null || end === null ? '' : end - start,
            stream,
            device,
        ]),
    );
}

// RUNTIME lies on either side of the 100 MiB at which a component is listed.
function writeModules(run, rank) {
    const peaks = { HCCL: 404 + 50 * rank, APP: 460, SLOG: 3, RUNTIME: 99 + 2 * rank };
    writeTable(
        run,
        rank,
        'npu_module_mem.csv',
        'Component,Timestamp(us),Total Reserved(MB),Device',
        Object.entries(peaks).flatMap(([name, peak]) =>
            [0, 1, 2].map(i => [name, stamp(5e4 * i), i ? peak : 1, `NPU:${rank + 4}`]),
        ),
    );
}

function writeStatic(run, rank) {
    const rows = [0, 1].flatMap(graph => [
        ['TOTAL', 0, graph, 0, 4294967295, 9000 + graph],
        ...Array.from({ length: 14 + rank }, (_, i) => [
            `${i % 3 ? 'conv' : 'data'}_${i}`,
            0,
            graph,
            2 * i,
            i === 4 ? 4294967295 : 2 * i + 3 + graph + (i % 4),
            10 * (i + 1) * (1 + graph + rank),
        ]),
    ]);
    writeTable(
        run,
        rank,
        'static_op_mem.csv',
        'Device_id,Op Name,Model Name,Graph ID,Node Index Start,Node Index End,Size(KB)',
        rows.map(row => ['host', ...row]),
    );
}

// Two ranks, each with one operator that the other lacks.
export function writeProfile(run, seed, names = NAMES) {
    for (const rank of [0, 1]) {
        writeMemory(run, rank, inventTensors(seed + rank, [...names, `only_${rank}`]));
        writeModules(run, rank);
        writeStatic(run, rank);
    }
}
