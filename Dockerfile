FROM node:20-slim AS build
# A path prefix, such as /opvitals, for an ingress that does not give the dashboard a host of its own.
ARG OPVITALS_BASE_PATH=""
WORKDIR /src
COPY . .
RUN npm pack && npm install --global --prefix /opt/opvitals --ignore-scripts --no-audit --no-fund ./opvitals-*.tgz

FROM node:20-slim
COPY --from=build /opt/opvitals /opt/opvitals
# History is all that it writes, so the root file system can be read-only.
RUN mkdir -p -m 1777 /var/lib/opvitals
ENV OPVITALS_DATA_DIR=/var/lib/opvitals
VOLUME /var/lib/opvitals
USER 1000:1000
ENTRYPOINT ["/opt/opvitals/bin/opvitals"]
CMD ["serve"]
