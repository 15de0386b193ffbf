import { defineConfig } from '@playwright/test';
import { launchOptions } from './e2e/browser/chromium.js';

// The tests run the built product, so `npm run build` comes first.
export default defineConfig({
  testDir: 'e2e/browser',
  testMatch: '*.spec.ts',
  workers: 1,
  // Generous, because a timeout here only catches a hang: speed is measured in benchmarks.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
  use: {
    launchOptions: launchOptions(),
    permissions: ['clipboard-read', 'clipboard-write'],
    screenshot: 'only-on-failure',
  },
});
