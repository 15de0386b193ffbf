import { fires, quiet } from '@/lib/testing';
import { extension, GADGET, gadget, ofGadget, unsatisfiable, WANTS } from '@/lib/testing/olm';

const NO_VERSION = ofGadget('no operators found with name gadget.v9 in channel stable of package gadget');

export default [
  fires('olm/version-not-found', 'a startingCSV that is not there', gadget(NO_VERSION, { startingCSV: 'gadget.v9' }), {
    fix: /"startingCSV":null/,
  }),
  fires(
    'olm/version-not-found',
    'a deprecated bundle',
    gadget(unsatisfiable(WANTS, `bundle ${GADGET} is deprecated`)),
    { summary: /deprecated/ },
  ),
  quiet('olm/version-not-found', 'the startingCSV has been removed since', gadget(NO_VERSION), [
    'olm/resolution-stale',
    'olm/subscription-blocked',
  ]),
  fires(
    'olm/version-not-found',
    'an extension that skips a step',
    extension(
      [
        'Progressing=True/Retrying: error upgrading from currently installed version "1.0.0": no bundles found for package "gadget" matching version "1.0.2"',
      ],
      { version: '1.0.2' },
    ),
    { summary: /as an upgrade from 1.0.0/ },
  ),
];
