export { CATALOGUE, type CatalogueEntry } from '@/lib/checks/catalogue';
