import { clusterPageWith } from '@/app/load';
import { PreflightPage } from '@/components/preflight/preflight-page';
import { loaders } from '@/lib/monitor/handoff';

export default clusterPageWith((monitor, query) => loaders().preflightPage(monitor, query), PreflightPage);
