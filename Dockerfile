FROM golang:1.26-bookworm AS build
ENV CGO_ENABLED=0 GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN go build -trimpath -ldflags "-s -w -X relevo/internal/cli.version=${VERSION}" -o /out/relevo .
# The group may write too, for a container that runs as its config file's owner.
RUN install -d -m 0770 /out/lib/relevo

# This image has no PostgreSQL of its own: set RELEVO_DATABASE_URL.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/relevo /usr/local/bin/relevo
COPY --from=build --chown=65532:65532 /out/lib/ /var/lib/
USER 65532:65532
WORKDIR /var/lib/relevo
ENV RELEVO_LISTEN=0.0.0.0:8080 \
    RELEVO_CONFIG=/etc/relevo/relevo.yaml \
    RELEVO_DATA_DIR=/var/lib/relevo
VOLUME /var/lib/relevo
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/relevo"]
CMD ["serve"]
