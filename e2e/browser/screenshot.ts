import path from 'node:path';
import { launchChromium } from './chromium.js';
import { Dashboard } from './dashboard';

// Takes the README's picture from the built demo: `npm run screenshot`.
const FILE = path.resolve(import.meta.dirname, '../../docs/overview.png');

const demo = new Dashboard(['--demo']);
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 940 }, colorScheme: 'light' });
  await page.goto((await demo.start()).overview());
  await page.screenshot({ path: FILE });
  console.log(`Wrote ${FILE}`);
} finally {
  await browser.close();
  await demo.stop();
}
