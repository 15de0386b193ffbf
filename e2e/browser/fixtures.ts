import { readFileSync } from 'node:fs';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { type Lab, loadScenarios, type Operator, stageAll, startLab, until } from '@/e2e/lab';
import { Olm } from '@/e2e/scenarios/olm/_olm';
import { Dashboard } from './dashboard';

export { expect };

export interface World {
  lab: Lab;
  dashboard: Dashboard;
  /** The flags that point a command at this lab. */
  source: string[];
}

/** A healthy cluster, new for each file of tests. A test that breaks something in it repairs it again. */
export interface Calm extends World {
  /** Has every signal: a lock, a webhook with its certificate, and a Subscription. */
  shop: Operator;
  /** Comes before `shop` in the alphabet. */
  billing: Operator;
  olm: Olm;
}

interface Founding extends World {
  staged: Awaited<ReturnType<typeof stageAll>>;
}

interface Fixtures {
  calm: Calm;
  /** Starts a dashboard that ends with the test. */
  serve(flags: string[], env?: Record<string, string>): Promise<Dashboard>;
  scriptErrors: string[];
}

async function startWorld<T>(context: string, stage: (lab: Lab) => Promise<T>) {
  const lab = await startLab({ context });
  const source = ['--kubeconfig', lab.kubeconfig, '--grace', '0s'];
  const dashboard = new Dashboard(source);
  const stop = async () => {
    await dashboard.stop();
    await lab.stop();
  };
  try {
    const parts = await stage(lab);
    return { world: { lab, source, dashboard: await dashboard.start(), ...parts }, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

export async function withWorld<T>(
  context: string,
  stage: (lab: Lab) => Promise<T>,
  use: (world: World & T) => Promise<void>,
) {
  const { world, stop } = await startWorld(context, stage);
  await use(world).finally(stop);
}

async function stageCalm(lab: Lab) {
  const olm = await Olm.in(lab, 'shop');
  const [shop, billing] = await Promise.all([
    lab.operator({ name: 'shop-operator', namespace: 'shop', webhook: true, lock: { durationSeconds: 10 } }),
    lab.operator({ name: 'billing-operator', namespace: 'billing', crd: { kind: 'Invoice' } }),
  ]);
  const csv = 'shop-operator.v1.4.2';
  await Promise.all([olm.csv(csv, shop), shop.resource('storefront'), billing.resource('march')]);
  await olm.subscription(shop.name, { state: 'AtLatestKnown', currentCSV: csv, installedCSV: csv });
  return { shop, billing, olm };
}

const ONCE = { scope: 'worker', timeout: 240_000 } as const;

export const test = base.extend<Fixtures, { calmOfFile: (file: string) => Promise<Calm>; founding: Founding }>({
  // A dashboard remembers repaired faults, and five new leaders in ten minutes are a finding, so files share none.
  calmOfFile: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      let current: { file: string; world: Calm; stop(): Promise<void> } | undefined;
      await use(async (file) => {
        if (current?.file !== file) {
          await current?.stop();
          current = { file, ...(await startWorld('calm', stageCalm)) };
        }
        return current.world;
      });
      await current?.stop();
    },
    ONCE,
  ],
  calm: async ({ calmOfFile }, use, { file }) => use(await calmOfFile(file)),
  founding: [
    // biome-ignore lint/correctness/noEmptyPattern: as above
    ({}, use) => {
      const stage = async (lab: Lab) => ({ staged: await stageAll(lab, await loadScenarios(['founding'])) });
      return withWorld('founding', stage, async (world) => {
        const codes = world.staged.flatMap(({ roots }) =>
          roots.flatMap(({ code, symptoms = [] }) => [code, ...symptoms]),
        );
        await until('every founding incident to show', async () => {
          const { findings } = await world.dashboard.report();
          return codes.every((code) => findings.some((finding) => finding.code === code));
        });
        await use(world);
      });
    },
    ONCE,
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above
  serve: async ({}, use) => {
    const started: Dashboard[] = [];
    await use((flags, env) => {
      const dashboard = new Dashboard(flags, env);
      started.push(dashboard);
      return dashboard.start();
    });
    await Promise.all(started.map((dashboard) => dashboard.stop()));
  },
  // A failed hydration, or a script that the CSP blocks, fails whichever test meets it.
  scriptErrors: [
    async ({ context }, use) => {
      const errors: string[] = [];
      context.on('weberror', (error) => errors.push(error.error().message));
      context.on('console', (message) => {
        if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
          errors.push(message.text());
      });
      await use(errors);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

/** Opens a page and waits until its script runs, which is when it starts to listen for revisions. */
export async function open(page: Page, url: string): Promise<void> {
  await Promise.all([page.waitForRequest(/\/api\/v1\/revisions$/), page.goto(url)]);
}

export function cardOf(page: Page, { id }: { id: string }): Locator {
  return page.locator(`[data-operator="${id}"]`);
}

export function findingOf(scope: Page | Locator, code: string): Locator {
  return scope.locator(`details[data-code="${code}"]`);
}

export function section(page: Page, name: string): Locator {
  return page.getByRole('region', { name, exact: true });
}

export function notice(page: Page, text: string | RegExp): Locator {
  return page.getByRole('status').filter({ hasText: text });
}

export async function copiedBy(button: Locator): Promise<string> {
  await button.click();
  await expect(button).toContainText('(copied)');
  return button.page().evaluate(() => navigator.clipboard.readText());
}

export async function downloadedBy(link: Locator): Promise<Buffer> {
  const [download] = await Promise.all([link.page().waitForEvent('download'), link.click()]);
  return readFileSync(await download.path());
}
