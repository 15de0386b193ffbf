// Times `opvitals check --from` on a must-gather, and on one ten times its size.
// Usage: npx tsx e2e/bench/dump.ts [FILE.tar.gz] [RUNS]
import { spawnSync } from 'node:child_process';
import { createReadStream, createWriteStream, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import tar from 'tar-stream';
import { sharedPath } from '@/e2e/shared-data';
import { bundleCommandLine } from '@/lib/tasks/bundle.js';
import { sortBy } from '@/lib/text/collections';

const COPIES = 10;
const REPORT_USAGE = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())))`;

/** Each copy has namespaces of its own, so that there are ten times the objects, logs and operators. */
async function enlarge(source: string, target: string): Promise<void> {
  const pack = tar.pack();
  const written = pipeline(pack, createGzip(), createWriteStream(target));
  for (let copy = 0; copy < COPIES; copy += 1) {
    const rename = (text: string) => (copy === 0 ? text : text.replaceAll('openshift-', `openshif${copy}-`));
    for await (const entry of createReadStream(source).pipe(createGunzip()).pipe(tar.extract())) {
      const content = Buffer.from(rename((await buffer(entry)).toString('latin1')), 'latin1');
      if (entry.header.type !== 'file') continue;
      await new Promise((done) => pack.entry({ name: rename(entry.header.name) }, content, done));
    }
  }
  pack.finalize();
  await written;
}

function timed(command: string, words: string[], stdout: 'ignore' | 'pipe') {
  const start = performance.now();
  const { status, output } = spawnSync(command, words, {
    stdio: ['ignore', stdout, 'inherit', 'pipe'],
    maxBuffer: 2 ** 30,
  });
  if (status === null || status > 1) throw new Error(`${command} failed.`);
  return { seconds: (performance.now() - start) / 1000, output };
}

function measure(cli: string, dump: string, runs: number) {
  const samples = Array.from({ length: runs }, () => {
    const floor = timed('tar', ['-xzOf', dump], 'ignore').seconds;
    const { seconds, output } = timed(
      process.execPath,
      ['--import', REPORT_USAGE, cli, 'check', '-o', 'json', '--from', dump],
      'pipe',
    );
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(output[3]));
    return {
      operators: JSON.parse(String(output[1])).operators.length,
      'wall s': seconds,
      'CPU s': (userCPUTime + systemCPUTime) / 1e6,
      'peak MB': (maxRSS * 1024) / 1e6,
      'tar -xzOf s': floor,
    };
  });
  const median = (column: string) => sortBy(samples, (sample) => sample[column])[Math.floor(runs / 2)][column];
  return Object.fromEntries(Object.keys(samples[0]).map((column) => [column, Number(median(column).toFixed(2))]));
}

const [dump = sharedPath('dumps', 'openshift-must-gather-4.8.tar.gz'), runs = '5'] = process.argv.slice(2);
const folder = mkdtempSync(path.join(tmpdir(), 'opvitals-bench-'));
try {
  const [cli, large] = [path.join(folder, 'dist/cli/opvitals.js'), path.join(folder, 'large.tar.gz')];
  await bundleCommandLine(path.dirname(cli));
  writeFileSync(path.join(folder, 'package.json'), '{"type":"module"}');
  await enlarge(dump, large);
  console.table({ 'as it is': measure(cli, dump, Number(runs)), 'ten times': measure(cli, large, Number(runs)) });
  console.log(`Medians of ${runs} runs, on Node ${process.version}. Load average: ${loadavg()[0]?.toFixed(1)}.`);
} finally {
  rmSync(folder, { recursive: true });
}
