import { expect, test } from 'vitest';
import { digestLog } from '@/lib/logs/digest';
import { Fixture } from '@/lib/testing';
import { SECOND, toIso } from '@/lib/text/time';

function signalOf(seconds, { line = 'INFO reconciled', startedAgo = '5h', ...fields } = {}) {
  const f = new Fixture();
  f.status.state.running.startedAt = f.ago(startedAgo);
  const lines = Array.from({ length: 200 }, (_, n) => `${toIso(f.now - seconds * SECOND * (1 - n / 200))} ${line}`);
  f.answers.log = { ...digestLog(lines.join('\n'), toIso(f.now)), ...fields };
  const { status, summary } = f.diagnose().report.operators[0].signals.reconcile;
  return `${status}: ${summary}`;
}

test.each([
  ['seconds of a log that the bound cut', 8, { isCut: true, startedAgo: '20s' }, /^unknown: Logs: only 8s of/],
  ['seconds of a log that was rotated', 8, {}, /^unknown: Logs: only 8s of/],
  ['seconds of errors', 8, { line: 'failed to reach the database' }, /^unknown: .*200 times: failed to reach/],
  ['a long stretch that is mostly missing', 600, { skippedMs: 570 * SECOND }, /^unknown: Logs: only 30s of/],
  ['enough of a log', 900, { isCut: true }, /^healthy: .*nothing failing in the 15m of log that were read$/],
  ['the whole log of a young container', 8, { startedAgo: '10s' }, /^healthy: .*nothing failing in the log$/],
])('the reconcile signal on %s', (_, seconds, fields, expected) => {
  expect(signalOf(seconds, fields)).toMatch(expected);
});
