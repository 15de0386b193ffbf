import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startLab, until, zap } from '@/e2e/lab';
import { cleanUp, scratch } from '@/e2e/product/run';
import { History } from '@/lib/history';
import { checkOnce } from '@/lib/monitor';
import { LiveMonitor } from '@/lib/monitor/live';
import { connect } from '@/lib/monitor/session';
import { settingsFrom, targetsOf } from '@/lib/monitor/source';
import { DAY, MINUTE } from '@/lib/text/time';
import { Wire } from './wire';

let lab;
let shop;

beforeAll(async () => {
  lab = await startLab();
  shop = await lab.operator({ name: 'shop-operator' });
  const ready = { type: 'Ready', status: 'True', reason: 'Reconciled', lastTransitionTime: new Date(Date.now() - DAY) };
  await shop.resource('orders', { status: { observedGeneration: 1, conditions: [ready] } });
  // Twenty lines a second, with an error every 30 seconds.
  const fields = { namespace: shop.namespace, name: 'orders', error: 'cannot reach the database' };
  for (let line = 0; line < 12_000; line += 1)
    shop.log(line % 600 ? zap('info', 'Reconciled') : zap('error', 'Reconciler error', fields), {
      ago: 10 * MINUTE - line * 50,
    });
});

afterAll(async () => {
  await cleanUp();
  await lab?.stop();
});

const findingOn = ({ findings }, operator) => findings.find((finding) => finding.operator === operator.id);

test('a check finds an error in a busy log', async () => {
  const { report } = await checkOnce({ kubeconfig: lab.kubeconfig });
  expect(findingOn(report, shop)).toMatchObject({
    code: 'reconcile/persistent-error',
    summary: expect.stringContaining('20 times'),
  });
});

test('what was read of a log outlives a lost connection, though the log was rotated meanwhile', async () => {
  const wire = await new Wire(lab).start();
  const config = JSON.parse(readFileSync(lab.kubeconfig, 'utf8'));
  config.clusters[0].cluster.server = wire.server;
  const kubeconfig = path.join(scratch(), 'kubeconfig');
  writeFileSync(kubeconfig, JSON.stringify(config));
  const history = await History.open({ retentionMs: DAY, maxBytes: 2 ** 24 });
  const monitor = new LiveMonitor(await connect(targetsOf({ kubeconfig })[0]), settingsFrom({}), history);
  onTestFinished(() => {
    monitor.stop();
    wire.stop();
  });
  await monitor.ready;
  const { id } = await until('the finding', () => findingOn(monitor.diagnosis.report, shop));

  wire.interfere = () => true;
  wire.cut();
  await until('a stale report', () => monitor.diagnosis.report.stale);
  shop.pods[0].lines.length = 0;
  shop.log(zap('info', 'after the rotation'));
  wire.interfere = undefined;
  await until('the new line', () => JSON.stringify(monitor.diagnosis.model.view.snapshot.probes).includes('after the'));
  expect(findingOn(monitor.diagnosis.report, shop)).toMatchObject({ id, summary: expect.stringContaining('20 times') });
});
