# Relevo and its PostgreSQL on one machine:
#
#   go run . init
#   (umask 077; printf 'POSTGRES_PASSWORD=%s\nCONFIG_OWNER=%s\n' "$(openssl rand -hex 24)" "$(id -u)" > .env)
#   docker compose up --build
#
# The log then has the link that creates the admin. Any ${NAME} that relevo.yaml
# uses goes in .env too, as does RELEVO_SECRET_KEY if several nodes share the
# database. After editing relevo.yaml, run `docker compose restart relevo`.
name: relevo

services:
  relevo:
    build: .
    # `relevo init` makes relevo.yaml private (mode 0600), so run as its owner.
    user: "${CONFIG_OWNER:?set CONFIG_OWNER in .env to the numeric user id that owns relevo.yaml}:65532"
    env_file:
      - path: .env
        required: false
    environment:
      RELEVO_DATABASE_URL: postgres://relevo@postgres/relevo?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - type: bind
        source: ./relevo.yaml
        target: /etc/relevo/relevo.yaml
        read_only: true
        bind: {create_host_path: false}
      - data:/var/lib/relevo # holds the secret key: back it up with the database
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 1m # calls in flight finish, instead of ending in doubt
    restart: unless-stopped
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: relevo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # Over TCP, since the server that runs during the first start has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=relevo]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  data:
  postgres:
