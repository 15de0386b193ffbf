import { mkdirSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { createIdentity, until } from '@/e2e/lab';
import { freePort, Workspace } from '@/e2e/lab/processes';
import { startProvider } from '@/e2e/product/oidc';
import { cleanUpFromNow, request, serve, start } from '@/e2e/product/run';
import { expect, notice, open, test } from './fixtures';

const TOKEN = 'a-token-that-is-long-enough';

test.use({ ignoreHTTPSErrors: true });

let workspace: Workspace;
let provider: Awaited<ReturnType<typeof startProvider>>;
let server: Awaited<ReturnType<typeof serve>>;
let startServer: () => Promise<typeof server>;
let publicUrl: string;
let cleanUp: () => Promise<void>;

/** nginx as it comes: it ends TLS, and sends its upstream's address as the Host. */
async function startNginx(port: number, upstream: number) {
  const { cert, key } = await createIdentity({ dns: ['localhost'] });
  mkdirSync(workspace.path('nginx'));
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path nginx/${name};`,
  );
  const config = `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${folders.join(' ')}
      server {
        listen 127.0.0.1:${port} ssl;
        ssl_certificate ${workspace.write('tls.crt', cert)}; ssl_certificate_key ${workspace.write('tls.key', key)};
        location / { proxy_pass http://127.0.0.1:${upstream}; }
      } }`;
  start(['nginx', '-e', 'stderr', '-p', workspace.folder, '-c', workspace.write('nginx.conf', config)]);
  await until('nginx', () => request(`http://127.0.0.1:${port}/healthz`));
}

test.beforeAll(async () => {
  // The dashboards of the shared fixtures must outlive this file.
  cleanUp = cleanUpFromNow();
  workspace = new Workspace();
  const [port, upstream] = [await freePort(), await freePort()];
  publicUrl = `https://localhost:${port}`;
  provider = await startProvider(publicUrl);
  startServer = () => serve(['--demo', `--port=${upstream}`, ...provider.flags]);
  [server] = await Promise.all([startServer(), startNginx(port, upstream)]);
});

test.afterAll(async () => {
  await cleanUp();
  provider.stop();
  await workspace.close();
});

const signOut = (page: Page) => page.getByRole('button', { name: 'Sign out' });

async function logIn(page: Page): Promise<void> {
  await page.locator('[name=login]').fill('sre');
  await page.locator('[name=password]').fill('any');
  await page.getByRole('button', { name: 'Sign-in' }).click();
  const consent = page.getByRole('button', { name: 'Continue' });
  await expect(consent.or(signOut(page))).toBeVisible();
  if (await consent.isVisible()) await consent.click();
  await expect(signOut(page)).toBeVisible();
}

test('behind TLS, the first of two tabs signs in, and signing out ends both', async ({ page, context }) => {
  const second = await context.newPage();
  await page.goto(`${publicUrl}/fleet?from=first`);
  await second.goto(`${publicUrl}/fleet?from=second`);
  await logIn(page);
  expect(page.url()).toBe(`${publicUrl}/fleet?from=first`);
  const session = (await context.cookies(publicUrl)).find(({ name }) => name.startsWith('opvitals_session'));
  expect(session).toMatchObject({ secure: true, httpOnly: true });

  await open(second, `${publicUrl}/fleet`);
  await signOut(page).click();
  await expect(page.getByText('You are signed out.')).toBeVisible();
  await second.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await notice(second, 'You are signed out.').getByRole('button', { name: 'Sign in again' }).click();
  await expect(notice(second, 'You are signed out.')).toBeHidden();
  await expect(signOut(second)).toBeVisible();
});

test("a refusal gives the provider's reason, and trying again leads to the link that was opened", async ({ page }) => {
  await page.goto(`${publicUrl}/fleet?from=chat`);
  await page.getByRole('link', { name: 'Cancel' }).click();
  await expect(page.getByRole('alert')).toContainText('access_denied (End-User aborted interaction)');
  await page.getByRole('link', { name: 'Try again' }).click();
  await logIn(page);
  expect(page.url()).toBe(`${publicUrl}/fleet?from=chat`);
});

test('after a restart, an open page signs in again by itself', { tag: '@slow' }, async ({ page }) => {
  await page.goto(`${publicUrl}/fleet`);
  await logIn(page);
  // The page must have its scripts before the server goes.
  await open(page, `${publicUrl}/fleet`);
  await server.stop('SIGKILL');
  await expect(notice(page, 'Disconnected.')).toBeVisible();
  server = await startServer();
  await expect(notice(page, 'Disconnected.')).toBeHidden();
  await expect(signOut(page)).toBeVisible();
  await expect(notice(page, 'signed out')).toBeHidden();
  expect(page.url()).toBe(`${publicUrl}/fleet`);
});

test('two instances on one host do not sign each other out', async ({ page }) => {
  const instances = await Promise.all([0, 1].map(() => serve(['--demo', `--token=${TOKEN}`])));
  for (const { url } of instances) {
    await page.goto(`${url}/codes`);
    await page.getByLabel('Access token').fill(TOKEN);
    await page.keyboard.press('Enter');
    await expect(signOut(page)).toBeVisible();
  }
  for (const { url } of instances) expect((await page.goto(`${url}/codes`))?.status()).toBe(200);
});
