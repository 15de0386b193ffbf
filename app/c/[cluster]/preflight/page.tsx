import { inCluster } from '@/app/load';
import { PreflightPage } from '@/components/preflight/preflight-page';
import { loaders } from '@/lib/monitor/handoff';

export default inCluster(async (monitor, query) => (
  <PreflightPage initial={await loaders().preflightPage(monitor, query)} query={query} />
));
