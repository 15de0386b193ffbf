import { expect, test } from 'vitest';
import { Fixture } from '@/lib/testing';
import { backendsOf } from './backends';

test.for([
  ['nothing', () => {}, []],
  ['a missing Service', (fixture) => fixture.remove(fixture.service, fixture.slice), ['Service']],
  ['a crashing pod', (fixture) => fixture.crashLoop(), ['Pod']],
  ['a bundle that is empty', (fixture) => delete fixture.hook.clientConfig.caBundle, ['Certificate']],
  [
    'a path that times out',
    (fixture) =>
      Object.assign(fixture.answers, { path: { reached: false, detail: 'dial tcp 10.0.0.9:9443: i/o timeout' } }),
    ['API server'],
  ],
])('%s breaks the right hop, and no other', ([, stage, broken]) => {
  const fixture = new Fixture();
  stage(fixture);
  const [{ hops }] = backendsOf(fixture.diagnose());
  expect(hops.filter(({ state }) => state === 'broken').map(({ label }) => label)).toEqual(broken);
});
