# Node.js 20 can't run TypeScript, so tools/typescript.mjs has esbuild remove the types.
RUN apt-get update && apt-get install -y --no-install-recommends esbuild && rm -rf /var/lib/apt/lists/*
