import { clusterPage } from '@/app/load';
import { Overview } from '@/components/overview/overview';

export default clusterPage('overview', Overview);
