import { findChromium } from '../../lib/tasks/programs.js';

export const launchOptions = {
  executablePath: findChromium(),
  args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
};
