import { clusterPage } from '@/app/load';
import { WebhooksPage } from '@/components/pages/webhooks';

export default clusterPage('webhooks', WebhooksPage);
