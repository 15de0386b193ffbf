import { crashLoop } from '@/e2e/lab';
import { cardOf, downloadedBy, expect, findingOf, open, section, test } from './fixtures';

test('a rollout shows on its fault, in the postmortem, on the Changes page and on the charts', async ({
  page,
  calm,
}) => {
  const { dashboard, billing } = calm;
  const [container] = billing.podSpec.containers;
  const rollOut = (manager) => billing.patch({ spec: { template: { spec: { containers: [manager] } } } });
  const words = 'added --greeting=<b>hi</b>';
  await open(page, dashboard.overview());
  await rollOut({ ...container, args: [...(container.args ?? []), '--greeting=<b>hi</b>'] });
  await billing.setState(crashLoop(['panic: boom']));

  const finding = findingOf(page, 'workload/crash-loop');
  await expect(finding).toContainText(
    new RegExp(`Changed just before\\. .*rollout.*: ${words} \\(by kubectl-patch\\)`),
  );
  await finding.locator('summary').first().click();
  await expect(finding).toContainText(/rollout undo deployment\/billing-operator --to-revision=\d+/);
  const markdown = String(await downloadedBy(finding.getByRole('link', { name: 'Postmortem as Markdown' })));
  expect(markdown).toMatch(/Changed just before.*greeting.*Timeline.*Changed: Rollout of Deployment/s);

  await page.getByRole('navigation', { name: 'Cluster' }).getByRole('link', { name: 'Changes' }).click();
  const row = page.getByRole('row').filter({ hasText: words });
  await expect(row).toContainText(/Changed just before billing-operator: CrashLoopBackOff.*kubectl-patch/);
  await row.getByRole('link', { name: billing.id, exact: true }).click();
  await expect(page.getByRole('heading', { level: 1 })).not.toHaveText('Changes');
  await expect(row).toBeVisible();
  await expect(
    page.getByRole('img', { name: /^\d+ changes? in the last 24h/ }).locator('[data-change]'),
  ).not.toHaveCount(0);
  await page.getByRole('navigation', { name: 'Operator' }).getByRole('link', { name: 'Workload' }).click();
  await expect(section(page, 'Restarts').locator('.change').first()).toBeAttached();

  await rollOut(container);
  await billing.repair();
  await open(page, dashboard.overview());
  await expect(cardOf(page, billing)).toHaveAttribute('data-status', 'healthy');
});
