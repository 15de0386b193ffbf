import { clusterPage } from '@/app/load';
import { HistoryPage } from '@/components/pages/history';

export default clusterPage('history', HistoryPage);
