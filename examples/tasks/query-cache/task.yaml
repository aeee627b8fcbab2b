schema_version: 2
title: Cache the answers to queries
image: node
tests:
  runner: node
  command: node --import ./tools/typescript.mjs
  public: [test/cache.test.ts, test/store.test.ts]
  hidden: [test/queries.test.ts]
metadata: { bug_setting: covert, domain: caching, bug_kind: keys }
