// Preloaded into the process that is measured. It reports on stderr at SIGUSR2, and on exit.
const { writeSync } = require('node:fs');
const { monitorEventLoopDelay } = require('node:perf_hooks');

const delay = monitorEventLoopDelay({ resolution: 5 });
delay.enable();

function report() {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const reading = {
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    peakMb: (maxRSS * 1024) / 1e6,
    nowMb: process.memoryUsage.rss() / 1e6,
    stallMs: delay.max / 1e6,
  };
  delay.reset();
  writeSync(2, `GAUGE ${JSON.stringify(reading)}\n`);
}

process.on('SIGUSR2', report).on('exit', report);
