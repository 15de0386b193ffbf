// What routes call to make their data. The server hands these over, since a route that imported them would bundle a
// second copy of the model, with caches of its own.
export { isPageName, pageData } from '.';
export { changesIn } from './changes';
export { fleetPage } from './fleet';
export { preflightFor, preflightPage } from './preflight';
export { resourcePage } from './resource';
export { search } from './search';
