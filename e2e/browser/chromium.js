import { chromium } from '@playwright/test';
import { findChromium, installChromium } from '../../lib/tasks/programs.js';

export function launchOptions() {
  return {
    executablePath: findChromium(),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  };
}

/** For scripts, which can be the first thing that runs on a machine. */
export function launchChromium() {
  installChromium();
  return chromium.launch(launchOptions());
}
