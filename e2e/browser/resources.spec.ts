import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { snapshotFileOf } from '@/lib/monitor/source';
import { urls } from '@/lib/report/urls';
import { Fixture } from '@/lib/testing';
import { addShopCertificates, lacksStorageClass } from '@/lib/testing/applications';
import { failing, notReady, WIDGET } from '@/lib/testing/resources';
import { expect, findingOf, notice, open, section, test } from './fixtures';

const OPERATOR = 'widgets/widget-operator';

/** 120 more Widgets in three namespaces, of which every tenth fails. */
function snapshotFile(): string[] {
  const f = new Fixture();
  for (let index = 0; index < 120; index += 1) {
    const status = index % 10 === 0 ? { conditions: notReady(f, 'size must be odd') } : f.resource.status;
    f.add(WIDGET, `team-${index % 3}`, `w-${String(index).padStart(3, '0')}`, { status: structuredClone(status) });
  }
  lacksStorageClass(f);
  f.log(failing('waiting for the primary <b>'));
  addShopCertificates(f);
  const file = test.info().outputPath('snapshot.json.gz');
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, snapshotFileOf(f.diagnose()));
  return ['--from', file];
}

test('search finds a resource, whose page gives the answer, the chain and its records', async ({ page, serve }) => {
  const dashboard = await serve(snapshotFile());
  await open(page, dashboard.overview());
  await page.keyboard.press('/');
  await page.getByRole('combobox', { name: 'Search' }).fill('widget/first');
  await page.getByRole('option').filter({ hasText: 'Resource' }).first().click();
  await expect(page).toHaveURL(`${dashboard.overview()}/resources/widgets.widget.example.com/widgets/first`);
  await expect(page.getByText(/^StorageClass gp3-encrypted: does not exist\. The operator is healthy\./)).toBeVisible();
  await expect(page.getByRole('list', { name: 'Chain' }).getByRole('listitem')).toHaveText([
    /Widget/,
    /StatefulSet/,
    /Pod.*Pending/,
    /PersistentVolumeClaim/,
    /StorageClass/,
  ]);
  await test.step('the answer opens its cause, and neither the headline nor the chain is given twice', async () => {
    await expect(page.getByText('gp3-encrypted: does not exist')).toHaveCount(1);
    await findingOf(section(page, 'Answer'), 'reconcile/object-missing').locator('summary').first().click();
    await expect(page.getByRole('list', { name: 'Cause and effects' })).toBeVisible();
    await expect(page.getByRole('list', { name: 'Chain' })).toBeHidden();
  });
  await expect(section(page, 'Conditions')).toContainText('Ready');
  await expect(section(page, 'Warning events')).toContainText('FailedScheduling');
  await expect(section(page, "In the operator's log")).toContainText('waiting for the primary <b>');
  await expect(section(page, 'What it owns')).toContainText('data-first-db-0');

  await open(page, `${dashboard.overview()}/resources/widgets.widget.example.com/widgets/firs`);
  await expect(notice(page, 'There is no Widget "firs" in widgets. Similar: first.')).toBeVisible();
});

test("an operator's resources are paged, filtered and sorted, and the last has a URL", async ({ page, serve }) => {
  const dashboard = await serve(snapshotFile());
  await open(page, dashboard.operator(OPERATOR, { tab: 'reconcile' }));
  const pages = page.getByRole('navigation', { name: 'Pages' });
  const names = page.getByRole('figure', { name: 'Custom resources' }).locator('tbody').getByRole('link');
  await expect(pages).toContainText('1–50 of 121');
  await pages.getByRole('link', { name: 'Last' }).click();
  await expect(pages).toContainText('101–121 of 121');
  await page.getByLabel('Filter by namespace').selectOption('team-0');
  await expect(pages).toContainText('1–40 of 40');
  await page.getByLabel('Filter by state').selectOption('failing');
  await expect(names).toHaveText(['w-000', 'w-030', 'w-060', 'w-090']);
  const byName = page.getByRole('columnheader', { name: 'Name', exact: true });
  await byName.getByRole('button').click();
  await expect(byName).toHaveAttribute('aria-sort', 'ascending');
  await byName.getByRole('button').click();
  await expect(names).toHaveText(['w-090', 'w-060', 'w-030', 'w-000']);

  await open(page, `${dashboard.overview()}/resources/widgets.widget.example.com/team-2/w-119`);
  await page.getByRole('link', { name: 'YAML' }).click();
  await expect(page.getByRole('figure', { name: 'YAML' })).toContainText('name: w-119');
  await expect(page.getByRole('navigation', { name: 'Objects' })).toContainText('80 more.');
});

test("the certificates page lists an application's Certificate, and leads to its page", async ({ page, serve }) => {
  await open(page, (await serve(snapshotFile())).page('certificates'));
  const applications = section(page, "Applications' Certificates");
  await expect(applications.getByRole('row').filter({ hasText: 'shop/www' })).toContainText('Renewal failed 6 times');
  await applications.getByRole('link', { name: 'shop/www' }).click();
  await expect(page.getByText(/^Certificate www: not renewed, expires at .* The operator is healthy/)).toBeVisible();
});

test("a resource's page follows the cluster", async ({ page, calm: { dashboard, billing } }) => {
  const type = `invoices.${billing.crd.group}`;
  await open(page, dashboard.origin + urls.resource(dashboard.cluster, type, { namespace: 'billing', name: 'march' }));
  await expect(page.getByText('The operator is healthy.')).toBeVisible();
  const conditions = [
    { type: 'Ready', status: 'False', message: 'the total is negative', lastTransitionTime: new Date() },
  ];
  try {
    await billing.resource('march', { status: { observedGeneration: 1, conditions } });
    await expect(findingOf(page, 'reconcile/resource-failing')).toContainText('the total is negative');
  } finally {
    await billing.resource('march');
  }
  await expect(page.locator('details[data-code]')).toHaveCount(0);
  await expect.poll(async () => (await dashboard.report()).status).toBe('healthy');
});
