import { clusterRoute, download } from '@/app/api/replies';

export const GET = clusterRoute((monitor) =>
  download(new Uint8Array(monitor.snapshotFile()), 'application/gzip', monitor.diagnosis.report, 'snapshot', 'json.gz'),
);
