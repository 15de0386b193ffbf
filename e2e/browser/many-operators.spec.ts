import { writeFileSync } from 'node:fs';
import { cardOf, expect, open, test } from './fixtures';

const COUNT = 300;

function operator(index: number) {
  const name = `operator-${index}`;
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'manager', image: `${name}:1.0` }] } };
  const metadata = { name, namespace: `team-${index % 30}` };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { selector: { matchLabels: labels }, template } };
}

test('with 300 operators, only the cards in view are drawn, and filtering asks the server nothing', async ({
  page,
  serve,
}) => {
  const items = Array.from({ length: COUNT }, (_, index) => operator(index));
  const add = items.map(({ metadata }) => `${metadata.namespace}/Deployment/${metadata.name}`);
  const [file, config] = [test.info().outputPath('cluster.json'), test.info().outputPath('config.json')];
  writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  writeFileSync(config, JSON.stringify({ operators: { add } }));
  await open(page, (await serve(['--from', file, '--config', config])).overview());

  const cards = page.locator('[data-operator]');
  await expect(cards).toHaveCount(COUNT);
  const drawn = () =>
    cards
      .locator('h3')
      .evaluateAll((all) => all.filter((each) => each.checkVisibility({ contentVisibilityAuto: true })).length);
  await expect.poll(drawn).toBeLessThan(COUNT / 5);
  await cards.last().scrollIntoViewIfNeeded();
  await expect(cards.last().getByRole('link')).toBeInViewport();

  await page.route('**/*', (route) => route.abort());
  await page.getByLabel('Filter by namespace').selectOption('team-7');
  await expect(cards).toHaveCount(COUNT / 30);
  await expect(cardOf(page, { id: 'team-7/operator-37' })).toBeVisible();
});
