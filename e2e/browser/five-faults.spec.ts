import { oomKilled } from '@/e2e/lab';
import { atLatest, condition } from '@/e2e/scenarios/olm/_olm';
import { type Calm, cardOf, expect, findingOf, notice, open, section, test } from './fixtures';

interface Fault {
  signal: string;
  code: string;
  /** The hop of the webhook path or OLM chain that must be marked, and the tab that draws it. */
  marked?: { tab: string; hop: string };
  cause(calm: Calm): Promise<unknown>;
  repair(calm: Calm): Promise<unknown>;
}

const CSV = 'shop-operator.v1.4.2';
const NO_CHANNEL =
  'constraints not satisfiable: no operators found in channel beta of package shop-operator in the catalog referenced by subscription shop-operator, subscription shop-operator exists';

const FAULTS: Fault[] = [
  {
    signal: 'lease',
    code: 'lease/expired',
    cause: ({ shop }) => shop.lock.freeze(),
    repair: ({ shop }) => shop.lock.resume(),
  },
  {
    signal: 'webhooks',
    code: 'service/selects-nothing',
    marked: { tab: 'Webhooks', hop: 'Service' },
    cause: ({ lab, shop }) => lab.api.patch(shop.webhook.service, { spec: { selector: { tier: 'typo' } } }),
    repair: ({ lab, shop }) => lab.api.patch(shop.webhook.service, { spec: { selector: { tier: null } } }),
  },
  {
    signal: 'certificates',
    code: 'certificate/name-mismatch',
    marked: { tab: 'Webhooks', hop: 'Certificate' },
    async cause({ shop: { webhook } }) {
      const wrong = await webhook.issue({ dns: ['elsewhere.example'] });
      await webhook.serve(wrong);
      await webhook.store(wrong);
    },
    async repair({ shop: { webhook } }) {
      const right = await webhook.issue();
      await webhook.serve(right);
      await webhook.store(right);
    },
  },
  {
    signal: 'olm',
    code: 'olm/channel-not-found',
    marked: { tab: 'OLM', hop: 'Subscription' },
    cause: ({ olm, shop }) => {
      const conditions = [condition('ResolutionFailed', 'ConstraintsNotSatisfiable', NO_CHANNEL)];
      return olm.subscription(shop.name, { ...atLatest(CSV), conditions }, { channel: 'beta' });
    },
    repair: ({ olm, shop }) => olm.subscription(shop.name, { ...atLatest(CSV), conditions: [] }),
  },
  {
    signal: 'workload',
    code: 'workload/oom-killed',
    marked: { tab: 'Webhooks', hop: 'Pod' },
    cause: ({ shop }) => shop.setState(oomKilled()),
    repair: ({ shop }) => shop.repair(),
  },
];

for (const { signal, code, marked, cause, repair } of FAULTS) {
  test(`a fault of the ${signal} signal appears, opens by its link, and clears`, async ({ page, context, calm }) => {
    const { dashboard, shop, billing } = calm;
    const checked = async () => {
      const { report, exitCode } = await dashboard.check('--fail-on', 'warning');
      const roots = report.findings.filter(({ causedBy, severity }) => causedBy.length === 0 && severity !== 'info');
      return { exitCode, roots: roots.map(({ id }) => id) };
    };
    const card = cardOf(page, shop);
    await open(page, dashboard.overview());
    await expect(card).toHaveAttribute('data-status', 'healthy');

    await cause(calm);
    await expect(card.locator('[data-cause]')).toHaveAttribute('data-cause', code);
    await expect(card.locator(`[data-signal="${signal}"]`)).toHaveAttribute('data-status', /failing|degraded/);
    await expect(section(page, 'Root causes').getByRole('article')).toHaveCount(1);
    await expect(cardOf(page, billing)).toHaveAttribute('data-status', 'healthy');

    await findingOf(page, code).locator('summary').first().click();
    const link = await findingOf(page, code).getByRole('link', { name: 'Open operator' }).getAttribute('href');
    const deepLink = new URL(link ?? '', dashboard.origin);
    const colleague = await context.newPage();
    await open(colleague, deepLink.href);
    await expect(colleague.getByRole('heading', { level: 1 })).toHaveText(shop.name);
    await expect(findingOf(colleague, code).getByRole('heading', { name: 'Evidence' })).toBeVisible();
    await expect(
      findingOf(colleague, code)
        .getByText(/^kubectl --kubeconfig \S+ --context calm /)
        .first(),
    ).toBeVisible();
    if (marked) {
      await colleague.getByRole('navigation', { name: 'Operator' }).getByRole('link', { name: marked.tab }).click();
      await expect(colleague.locator('[data-state="broken"]')).toHaveAttribute('data-hop', marked.hop);
    }
    expect(await checked()).toEqual({ exitCode: 1, roots: [deepLink.searchParams.get('finding')] });

    await repair(calm);
    await expect(card).toHaveAttribute('data-status', 'healthy');
    await expect(section(page, 'Root causes').getByRole('article')).toHaveCount(0);
    await expect(notice(colleague, /from .* to .* UTC, healthy now/)).toBeVisible();
    expect(await checked()).toEqual({ exitCode: 0, roots: [] });
  });
}
