# The controller. From the checkout's root: docker build --file docker/Dockerfile --tag REGISTRY/controller .
ARG BASE=node:22-bookworm-slim

FROM ${BASE} AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tsconfig.json ./
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM ${BASE}
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY package.json /app/
COPY images /app/images
COPY tasks /app/tasks
COPY tasks-hard /app/tasks-hard
RUN install --directory --owner 1000 --group 1000 /results
USER 1000:1000
WORKDIR /results
ENV TRAP_ORCHESTRATE_CACHE=/results/cache
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
