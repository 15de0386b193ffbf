import { afterAll, expect, test } from 'vitest';
import { startLab, until } from '@/e2e/lab';
import { cleanUp } from '@/e2e/product/run';
import { start } from './server';

let lab;

afterAll(async () => {
  await cleanUp();
  await lab?.stop();
});

const STARTING = { waiting: { reason: 'ContainerCreating' }, age: 0 };

test('a fresh install, a rolling upgrade, a leader handover and a certificate renewal raise nothing', async () => {
  lab = await startLab();
  const dashboard = await start(lab, { grace: '2m' });
  const seesShop = (what, passes) =>
    dashboard.server
      .report(({ operators }) => operators.some((operator) => operator.name === 'shop-operator' && passes(operator)))
      .catch((cause) => Promise.reject(new Error(what, { cause })));
  const isHealthy = ({ status }) => status === 'healthy';

  const shop = await lab.operator({ name: 'shop-operator', webhook: true, replicas: 2, age: 0, state: STARTING });
  await seesShop('the install', (operator) => !isHealthy(operator));
  await shop.setState();
  await seesShop('the installed operator', isHealthy);

  const old = shop.pods;
  await shop.setState((pod) => (old.includes(pod) ? undefined : { ready: false, age: 0 }));
  await lab.shell(`kubectl -n ${shop.namespace} set image deployment/${shop.name} manager=registry.example/shop:2.0.0`);
  await seesShop(
    'the rollout',
    ({ signals }) => signals.workload.summary.includes('3 pods') || signals.workload.status === 'unknown',
  );
  await shop.setState();
  await until('the old pods to go', () => !shop.pods.some((pod) => old.includes(pod)));
  await seesShop('the new version', (operator) => operator.version === '2.0.0' && isHealthy(operator));

  const { leader } = shop.lock;
  await lab.api.delete(leader.object);
  await until('another leader', () => shop.lock.leader !== leader);
  await seesShop('the new leader', ({ signals }) => signals.lease.summary.includes(shop.lock.leader.name));

  const renewed = await shop.webhook.issue({ age: 0 });
  await shop.webhook.store(renewed);
  await seesShop(
    'both certificates',
    ({ signals }) =>
      signals.certificates.summary.startsWith('3 certificates') || signals.certificates.status === 'unknown',
  );
  await shop.webhook.serve(renewed);

  await seesShop('the end', isHealthy);
  expect(dashboard.shown.flatMap(({ findings }) => findings).filter(({ severity }) => severity !== 'info')).toEqual([]);
  await dashboard.expectRecovered();
});
