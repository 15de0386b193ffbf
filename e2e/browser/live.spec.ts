import { imagePullFailure } from '@/e2e/lab';
import { cardOf, copiedBy, expect, notice, open, section, test } from './fixtures';

test('cards hold still under the pointer, and the tab shows the worst status', async ({ page, calm }) => {
  const { dashboard, shop, billing } = calm;
  const icon = page.locator('link[rel="icon"]');
  const names = page.locator('[data-operator] h3 a');
  await open(page, dashboard.overview());
  await expect(page).toHaveTitle('Healthy · calm · opvitals');
  await expect(icon).toHaveAttribute('href', '/icons/healthy.svg');
  await expect(names).toHaveText([billing.name, shop.name]);
  await cardOf(page, billing).hover();
  const heading = cardOf(page, billing).getByRole('heading');
  const place = await heading.boundingBox();

  await shop.setState(imagePullFailure('registry.example/shop-operator:1.4.2'));
  await expect(cardOf(page, shop)).toHaveAttribute('data-status', 'failing');
  await expect(page).toHaveTitle('Failing · calm · opvitals');
  await expect(icon).toHaveAttribute('href', '/icons/failing.svg');
  expect((await page.request.get(`${dashboard.origin}/icons/failing.svg`)).ok()).toBe(true);
  expect(await heading.boundingBox()).toEqual(place);

  const line = await copiedBy(page.getByRole('button', { name: 'Copy for chat' }).first());
  expect(line).toMatch(/^FAILING: calm at .*1 root cause.* http:\S+\?at=\S+$/);
  await expect(names).toHaveText([shop.name, billing.name]);
  await shop.repair();
  await expect(page).toHaveTitle('Healthy · calm · opvitals');
});

test('a hidden tab gives up its stream, and takes it again when shown', async ({ page, calm }) => {
  const setHidden = (value: boolean) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  const isStream = (request: { url(): string }) => request.url().endsWith('/api/v1/revisions');
  await open(page, calm.dashboard.overview());
  const [closed] = await Promise.all([page.waitForEvent('requestfailed', isStream), setHidden(true)]);
  expect(closed.failure()?.errorText).toBe('net::ERR_ABORTED');
  const [reopened] = await Promise.all([page.waitForResponse(isStream), setHidden(false)]);
  expect(reopened.headers()['content-type']).toBe('text/event-stream');
});

test('the page says when our own server is gone, and catches up when it is back', async ({ page, calm }) => {
  const { dashboard, shop } = calm;
  await open(page, dashboard.overview());
  await dashboard.kill();
  await expect(notice(page, 'Disconnected. The opvitals server does not answer.')).toBeVisible();
  await expect(page).toHaveTitle(/^Disconnected/);
  await expect(cardOf(page, shop)).toBeVisible();

  await dashboard.start();
  await expect(notice(page, 'Disconnected')).toBeHidden();
  await expect(page).toHaveTitle(/^Healthy/);
});

test('a page whose scripts do not arrive blames the connection', async ({ page, calm, scriptErrors }) => {
  await open(page, calm.dashboard.overview());
  await page.route('**/_next/static/**/*.js', (route) => route.abort());
  await page.getByRole('navigation', { name: 'Cluster' }).getByRole('link', { name: 'History' }).click();
  await expect(page.getByText('The connection to the opvitals server was lost')).toBeVisible();

  await page.unrouteAll();
  await page.getByRole('button', { name: 'reload' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('History');
  for (const error of scriptErrors.splice(0)) expect(error).toMatch(/chunk/i);
});

test('a lost cluster is shown as stale, and not as healthy', async ({ page, calm: { lab, dashboard, shop } }) => {
  await open(page, dashboard.overview());
  await lab.plane.stopApiServer();
  await expect(notice(page, /^Stale\. The connection to the cluster is lost/)).toBeVisible();
  await expect(page).toHaveTitle(/^Unknown/);
  await expect(section(page, 'Root causes')).toContainText('None when the cluster was last seen.');
  await expect(cardOf(page, shop)).toBeVisible();

  await lab.plane.startApiServer();
  await expect(page).toHaveTitle(/^Healthy/);
});
